//! A system with no barrier. Apple's are among these: their substitute for it hangs under Rosetta.

pub const HAS_BARRIER: bool = false;

pub fn offers_barrier() -> bool {
    false
}

pub fn issue_barrier() -> bool {
    false
}
