//! The `mixer` example.

#[path = "../../examples/mixer.rs"]
#[allow(dead_code, reason = "the example has a `main`")]
mod example;

#[test]
fn every_note_is_played_at_its_gain_and_the_callback_leaves_the_heap_alone() {
    let counts = example::run();
    assert_eq!(counts.sum_of_output, 750.0 * example::NOTES as f64);
    assert_eq!((counts.allocations, counts.frees), (0, 0));
    assert_eq!(
        allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total,
        1
    );
}
