//! The objects that are pooled. Every contender resets them with the same derived `Clear`.

use std::collections::HashMap;

use super::pool_core::{self, Fresh, Poolable};

/// An object with the work that is done to it between acquire and release.
pub trait Object: Poolable + Sync + Default {
    fn fill(&mut self, serial: u32);

    /// What the receiver of a hand-off reads.
    fn serial(&self) -> u32;
}

/// 64 bytes, and a trail that gets one point.
#[derive(Poolable, Default)]
#[pool(crate = pool_core)]
pub struct Bullet {
    position: [f32; 3],
    velocity: [f32; 3],
    damage: u32,
    pub owner: u32,
    pub age: f32,
    serial: u32,
    trail: Vec<[f32; 3]>,
}

impl Object for Bullet {
    #[inline]
    fn fill(&mut self, serial: u32) {
        self.position = [serial as f32, 1.0, 2.0];
        self.damage = 10;
        self.serial = serial;
        self.trail.push([serial as f32, 1.0, 2.0]);
    }

    #[inline]
    fn serial(&self) -> u32 {
        self.serial + self.trail[0][1] as u32
    }
}

const _: () = assert!(size_of::<Bullet>() == 64);

/// Three strings, a 1 KiB body, a list and a small map.
#[derive(Poolable)]
#[pool(crate = pool_core)]
pub struct Request {
    method: String,
    path: String,
    agent: String,
    body: Vec<u8>,
    segments: Vec<u32>,
    parameters: HashMap<u32, u32, foldhash::fast::FixedState>,
}

impl Default for Request {
    fn default() -> Self {
        Self::fresh()
    }
}

impl Object for Request {
    #[inline]
    fn fill(&mut self, serial: u32) {
        self.method.push_str("POST");
        self.path.push_str("/api/v1/players/42/inventory");
        self.agent.push_str("game-client/3.1 (linux; x86_64)");
        self.body
            .extend_from_slice(std::hint::black_box(&[7; 1024]));
        for n in 0..8 {
            self.segments.push(serial ^ n);
        }
        for key in 0..4 {
            self.parameters.insert(key, serial);
        }
    }

    fn serial(&self) -> u32 {
        self.segments[0]
    }
}
