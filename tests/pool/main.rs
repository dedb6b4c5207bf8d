//! What a pool and its guards promise, and the faults that pools are known for.

mod auto_traits;
mod builder;
mod configure;
mod counters;
mod depth;
mod derived;
mod expiry;
mod extremes;
mod forwarding;
mod hand_off;
mod layouts;
mod lifetime;
mod limits;
mod mapped;
mod not_send;
mod panics;
mod reach;
mod reentry;
mod reset;
mod rig;
mod shared;
mod task;
mod teardown;
mod waiters;
mod wakers;
mod workload;
