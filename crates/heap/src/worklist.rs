//! The work that a collection has found and not yet done.

use std::collections::VecDeque;

/// About as many cache misses as a core can have in flight.
const AHEAD: usize = 12;

/// A stack, which keeps related objects together, behind a short queue that gives memory time to arrive.
pub(crate) struct Worklist<T> {
    stack: Vec<T>,
    announced: VecDeque<T>,
}

impl<T: Copy> Worklist<T> {
    pub fn new() -> Self {
        Self { stack: Vec::new(), announced: VecDeque::with_capacity(AHEAD) }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.stack.push(item);
    }

    /// Each item goes to `prefetch` some calls before it is returned.
    #[inline(always)]
    pub fn pop(&mut self, prefetch: impl Fn(T)) -> Option<T> {
        while self.announced.len() < AHEAD
            && let Some(item) = self.stack.pop()
        {
            prefetch(item);
            self.announced.push_back(item);
        }
        self.announced.pop_front()
    }
}
