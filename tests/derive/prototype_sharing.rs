//! A prototype shares nothing that evaluating it again would not.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use pool_core::{Clear, Fresh, Poolable, ReuseVec};
use support::allocations::during;

type Notes = Arc<Mutex<Vec<String>>>;

#[test]
fn what_one_use_writes_through_a_handle_never_reaches_the_next() {
    #[derive(Clone, Default)]
    struct Audit(Notes);

    #[derive(Poolable)]
    #[pool(prototype = Self::usual())]
    struct Request<T: Clone + Default + Sync + 'static> {
        direct: Notes,
        in_struct: Audit,
        in_option: Option<Notes>,
        in_tuple: (u8, Box<[Notes; 1]>),
        in_vector: Vec<Vec<Audit>>,
        in_map: HashMap<String, Notes>,
        in_tree: BTreeMap<u8, Notes>,
        generic: T,
    }

    impl<T: Clone + Default + Sync> Request<T> {
        fn usual() -> Self {
            Self {
                direct: Notes::default(),
                in_struct: Audit::default(),
                in_option: Some(Notes::default()),
                in_tuple: Default::default(),
                in_vector: vec![vec![Audit::default()]],
                in_map: [("a".into(), Notes::default())].into(),
                in_tree: [(0, Notes::default())].into(),
                generic: T::default(),
            }
        }
    }

    for _ in 0..3 {
        let requests = [(); 2].map(|()| Request::<Notes>::acquire());
        for it in &requests {
            let handles = [
                &it.direct,
                &it.in_struct.0,
                it.in_option.as_ref().unwrap(),
                &it.in_tuple.1[0],
                &it.in_vector[0][0].0,
                &it.in_map["a"],
                &it.in_tree[&0],
                &it.generic,
            ];
            for (number, handle) in handles.into_iter().enumerate() {
                let mut notes = handle.lock().unwrap();
                assert!(
                    notes.is_empty() && Arc::strong_count(handle) == 1,
                    "handle {number}"
                );
                notes.push("secret".into());
            }
        }
    }
    assert_eq!(Request::<Notes>::pool().stats().created, 2);
}

#[test]
fn what_the_expression_itself_shares_stays_shared() {
    static CONFIG: LazyLock<Arc<u8>> = LazyLock::new(Arc::default);

    #[derive(Clear)]
    #[pool(prototype = { let own = Arc::new(0); Self(CONFIG.clone(), own.clone(), own) })]
    struct Job(Arc<u8>, Arc<u8>, Arc<u8>);

    let mut job = Job(Arc::new(1), Arc::new(1), Arc::new(1));
    job.clear();
    assert!(Arc::ptr_eq(&job.0, &CONFIG) && Arc::ptr_eq(&job.1, &job.2));
}

#[test]
fn the_structs_drop_does_not_touch_the_new_values() {
    #[derive(Clear)]
    #[pool(prototype = Self(Arc::default(), vec![Arc::default()]))]
    struct Task(Arc<AtomicBool>, Vec<Arc<AtomicBool>>);

    impl Drop for Task {
        fn drop(&mut self) {
            let flags = self.1.iter().chain([&self.0]);
            flags.for_each(|cancelled| cancelled.store(true, Relaxed));
        }
    }

    let mut task = Task::fresh();
    task.1.reserve(100);
    task.clear();
    assert!(!task.0.load(Relaxed) && !task.1[0].load(Relaxed));
    assert!(task.1.capacity() > 100);
}

#[test]
fn fields_that_can_share_nothing_are_copied_with_no_new_evaluation() {
    static EVALUATIONS: AtomicU32 = AtomicU32::new(0);

    #[derive(Clear)]
    #[pool(prototype = Self::usual())]
    struct Unit {
        plain: glam::Vec3,
        of_plain: Vec<glam::Vec3>,
        nested: HashMap<String, Vec<(u8, Option<String>)>>,
        spares: ReuseVec<String>,
        no_handles: Vec<Notes>,
        no_handle: Option<Notes>,
    }

    impl Unit {
        fn usual() -> Self {
            EVALUATIONS.fetch_add(1, Relaxed);
            Self {
                plain: glam::Vec3::X,
                of_plain: vec![glam::Vec3::Y],
                nested: [("a".into(), vec![(1, None)])].into(),
                spares: ["a".into()].into(),
                no_handles: Vec::new(),
                no_handle: None,
            }
        }
    }

    let mut unit = Unit::fresh();
    for _ in 0..5 {
        unit.no_handles.push(Notes::default());
        unit.no_handle = Some(Notes::default());
        unit.clear();
        assert!(unit.no_handles.is_empty() && unit.no_handle.is_none());
    }
    // One made the object, and one is kept.
    assert_eq!(EVALUATIONS.load(Relaxed), 2);
    assert_eq!(during(|| unit.no_handles.reserve(1)), 0);
}
