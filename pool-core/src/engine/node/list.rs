//! A list that needs no memory of its own.

use super::header::{Node, Word};

/// A stack, linked through the nodes. Dropping it leaks them.
#[derive(Default)]
#[must_use]
pub struct NodeList(Option<Node>);

impl NodeList {
    pub const EMPTY: Self = Self(None);

    pub fn push(&mut self, node: Node) {
        // SAFETY: the node is ours, so its word is too.
        unsafe { (*node.word()).next = self.0.take().map(|below| below.as_ptr()) };
        self.0 = Some(node);
    }

    pub fn pop(&mut self) -> Option<Node> {
        let node = self.0.take()?;
        // SAFETY: the node is ours, and `push` wrote this field.
        let below = unsafe { node.word().replace(Word::new()).next };
        // SAFETY: `push` gave up the node that it points to.
        self.0 = below.map(|it| unsafe { Node::from_raw(it) });
        Some(node)
    }
}
