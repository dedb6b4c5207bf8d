use pool_core::Poolable;

#[derive(Poolable)]
#[pool(min_idle = 9, max_idle = 8)]
//~ at `min_idle`: `min_idle = 9` exceeds `max_idle = 8`
struct Conflicts {
    #[pool(value = 1, default)]
    //~ at `default`: `default` conflicts with `value` ... remove one
    a: u8,
    #[pool(skip, value = 1)]
    //~ at `value`: write `init` to set only its first value
    b: u8,
    #[pool(default, capacity = 1, max_capacity = 2)]
    //~ at `capacity = 1`: remove `default` to keep the buffer
    c: Vec<u8>,
    #[pool(init = 1, default)]
    //~ at `default`: `default` conflicts with `init`
    d: u8,
    #[pool(with = Vec::clear, skip)]
    //~ at `skip`: `skip` conflicts with `with`
    e: Vec<u8>,
    #[pool(skip, max_capacity = 1)]
    //~ at `max_capacity`: `skip` leaves the field untouched
    f: Vec<u8>,
    #[pool(capacity = 9, max_capacity = 8)]
    //~ at `capacity = 9`: `capacity = 9` exceeds `max_capacity = 8`
    g: Vec<u8>,
    #[pool(init = -1)]
    //~ at `init`: write `value = -1`
    h: i8,
    #[pool(init = "a - b")]
    //~ at `init`: write `value = "a - b"`
    i: &'static str,
}

fn main() {}
