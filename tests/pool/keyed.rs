//! Objects by key, under limits that all keys share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pool_core::{KeyedPool, Pooled};
use support::balance::balanced;
use support::bounds::assert_bound_holds;
use support::panics::message_of;
use support::threads::Sleeper;

use crate::rig::SECOND;

const MIB: usize = 1 << 20;

/// Each object is its key.
type Numbers = KeyedPool<u32, u32>;

fn at_most(idle: usize) -> Numbers {
    Numbers::with_reset(|_| ()).max_idle(idle).build()
}

/// Uses the key once, and says whether it had an idle object.
fn hits(pool: &Numbers, key: u32) -> bool {
    let mut is_hit = true;
    let object = pool.acquire_or(&key, || {
        is_hit = false;
        key
    });
    assert_eq!(*object, key);
    is_hit
}

#[test]
fn a_window_that_is_resized_never_runs_its_device_out_of_memory() {
    struct Texture(usize, Arc<AtomicUsize>);

    impl Drop for Texture {
        fn drop(&mut self) {
            self.1.fetch_sub(self.0, Relaxed);
        }
    }

    let device = Arc::new(AtomicUsize::new(0));
    let allocate = |bytes| {
        let fits = |used| Some(used + bytes).filter(|&all| all <= 256 * MIB);
        device
            .fetch_update(Relaxed, Relaxed, fits)
            .map(|_| Texture(bytes, Arc::clone(&device)))
    };
    let builder =
        KeyedPool::<(usize, usize), Texture>::with_reset(|_| ()).measure(|texture| texture.0);
    let textures = builder.max_idle_bytes(64 * MIB).build();
    for width in 1820..2020 {
        for _frame in 0..5 {
            let texture = textures.acquire_or_try(&(width, 1080), || allocate(4 * width * 1080));
            assert_eq!(texture.expect("the device is full").0, 4 * width * 1080);
            assert!(device.load(Relaxed) <= 64 * MIB);
        }
    }
    assert_eq!(
        (balanced(textures.stats()).created, textures.stats().idle),
        (200, 7)
    );
    drop(textures);
    assert_eq!(device.load(Relaxed), 0);
}

#[test]
fn objects_are_reset_and_go_back_to_their_own_key() {
    let pool = KeyedPool::<String, Vec<u8>>::builder().build();
    let mut orc = pool.acquire_or("orc", || vec![1; 100]);
    assert!(orc.is_empty());
    orc.push(1);
    std::thread::spawn(|| drop(orc)).join().unwrap();
    assert_eq!(pool.acquire_or("elf", Vec::new).capacity(), 0);
    let orc = pool.acquire_or(&"orc".to_owned(), Vec::new);
    assert_eq!((orc.len(), orc.capacity()), (0, 100));
}

#[test]
fn a_shared_string_key_is_given_as_a_str() {
    let pool = KeyedPool::<std::sync::Arc<str>, Vec<u8>>::builder().build();
    drop(pool.acquire_or("orc", || vec![1; 100]));
    assert_eq!(pool.acquire_or("orc", Vec::new).capacity(), 100);
}

#[test]
fn the_key_that_was_used_longest_ago_makes_way_among_few_keys_or_thousands() {
    for limit in [1, 3, 2000] {
        let (pool, mut random) = (at_most(limit), fastrand::Rng::with_seed(1));
        let mut by_age = Vec::new();
        for _ in 0..10_000 {
            let key = random.u32(..2 * limit as u32);
            let known = by_age
                .iter()
                .position(|&other| other == key)
                .map(|at| by_age.remove(at));
            assert_eq!(hits(&pool, key), known.is_some());
            by_age.push(key);
            by_age.drain(..by_age.len().saturating_sub(limit));
        }
        assert_eq!(balanced(pool.stats()).idle, limit as u64);
    }
}

#[test]
fn that_reaches_into_sleeping_threads() {
    let (pool, sleeper) = (at_most(2), Sleeper::spawn());
    let theirs = pool.clone();
    sleeper.run(move || (0..100).for_each(|_| _ = hits(&theirs, 1)));
    assert_eq!(
        [2, 3, 2, 3].map(|key| hits(&pool, key)),
        [false, false, true, true]
    );
    assert_eq!(balanced(pool.stats()).destroyed, 1);
}

#[test]
fn nothing_makes_way_for_an_object_that_could_never_fit_or_is_of_the_only_key() {
    let pool = Numbers::with_reset(|_| ())
        .measure(|&key| key as usize)
        .max_idle_bytes(100)
        .build();
    assert_eq!(
        [40, 200, 40].map(|key| hits(&pool, key)),
        [false, false, true]
    );
    drop([(); 3].map(|()| pool.acquire_or(&40, || 40)));
    assert_eq!((balanced(pool.stats()).idle, pool.stats().rejected), (2, 2));
}

#[test]
fn the_bound_holds_among_sixteen_threads() {
    let pool = KeyedPool::<usize, Vec<u8>>::builder()
        .max_idle_bytes(MIB / 4)
        .build();
    assert_bound_holds(
        MIB / 4,
        |size| pool.acquire_or(&size, || Vec::with_capacity(size)),
        || vec![pool.stats()],
    );
}

#[test]
fn a_key_goes_with_its_last_object_and_its_counters_stay() {
    let pool = KeyedPool::<Arc<u8>, u8>::builder()
        .idle_timeout(SECOND)
        .build();
    let keys = [0, 1, 2, 3, 4].map(Arc::new);
    let [expiring, detached, held] = [0, 1, 2].map(|at| pool.acquire_or(&keys[at], || 0));
    drop(expiring);
    _ = Pooled::detach(detached);
    assert!(pool.acquire_or_try(&keys[3], || Err(())).is_err());
    let (sleeper, theirs, key) = (Sleeper::spawn(), pool.clone(), keys[4].clone());
    sleeper.run(move || drop(theirs.acquire_or(&key, || 0)));

    assert_eq!([(); 2].map(|()| pool.tick(SECOND)), [0, 2]);
    assert_eq!(keys.each_ref().map(Arc::strong_count), [1, 1, 2, 1, 1]);
    drop(held);
    assert_eq!((pool.clear(), Arc::strong_count(&keys[2])), (1, 1));
    assert_eq!((balanced(pool.stats()).created, pool.stats().peak), (4, 3));
}

#[test]
fn guards_outlive_the_pool_and_every_object_is_destroyed_once() {
    let (report, destroyed) = std::sync::mpsc::channel();
    let pool = Numbers::with_reset(|_| ())
        .on_destroy(move |key| report.send(*key).unwrap())
        .build();
    let held = pool.acquire_or(&1, || 1);
    hits(&pool, 2);
    drop(pool);
    drop(held);
    assert!(destroyed.iter().eq([2, 1]));
}

#[test]
fn a_byte_bound_needs_a_measure() {
    let message = message_of(|| {
        Numbers::with_reset(|_| ())
            .name("numbers")
            .max_idle_bytes(1)
            .build()
    });
    assert!(
        message.contains("`numbers`") && message.contains("measure"),
        "{message}"
    );
}

#[test]
fn a_lowered_bound_holds_although_another_thread_releases_meanwhile() {
    let (to_hook, late) = std::sync::mpsc::channel::<Pooled<u32>>();
    let late = std::sync::Mutex::new(late);
    let release_on_a_new_thread = move |_: &mut u32| {
        let guard = late.lock().unwrap().try_recv();
        std::thread::spawn(|| drop(guard)).join().unwrap();
    };
    let pool = KeyedPool::<u32, u32>::with_reset(|_| ())
        .name("lowered")
        .max_idle(1000)
        .on_destroy(release_on_a_new_thread)
        .build();
    pool.register();
    let mut newer = Vec::from_iter((0..51).map(|_| pool.acquire_or(&1, || 1)));
    to_hook.send(newer.pop().unwrap()).unwrap();
    drop(pool.acquire_or(&0, || 0));
    drop(newer);

    let listed = pool_core::registry::find_by_name("lowered").unwrap();
    listed.set_max_idle(Some(2)).unwrap();
    // The statistics never show more than the bound.
    assert!(pool.clear() <= 2);
}
