use pool_core::Clear;

#[derive(Clear)]
#[pool(clone)]
struct Upload {
    name: String,
    progress: std::sync::Mutex<u8>,
    //~ at `std::sync::Mutex`: `#[pool(clone)]` cannot copy a field of type ... is not `Clone` ... remove `clone`
}

fn main() {}
