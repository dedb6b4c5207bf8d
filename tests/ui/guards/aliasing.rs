use pool_core::{Pooled, Shared};

fn write_through_shared(shared: Shared<u8>) {
    *shared = 1;
    //~ E0594
}

// Cloning a guard copies its object, so an object that cannot be copied has only one.
fn second_guard(guard: Pooled<std::fs::File>) -> Pooled<std::fs::File> {
    guard.clone()
    //~ E0599
}

fn main() {}
