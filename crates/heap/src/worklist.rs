//! The work that a collection has found and not yet done.

/// About as many cache misses as a core can have in flight.
const AHEAD: usize = 16;

/// A stack, which keeps related objects together, behind a short queue that gives memory time to arrive.
pub(crate) struct Worklist<T> {
    stack: Vec<T>,
    announced: [T; AHEAD],
    /// How many items have ever left and entered the queue.
    left: usize,
    entered: usize,
}

impl<T: Copy + Default> Worklist<T> {
    pub fn new() -> Self {
        Self { stack: Vec::new(), announced: Default::default(), left: 0, entered: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.stack.push(item);
    }

    /// Each item goes to `prefetch` some calls before it is returned.
    #[inline(always)]
    pub fn pop(&mut self, prefetch: impl Fn(T)) -> Option<T> {
        let (left, mut entered) = (self.left, self.entered);
        while entered - left < AHEAD
            && let Some(item) = self.stack.pop()
        {
            // The only work, as along a list, has nothing to wait behind.
            if entered == left && self.stack.is_empty() {
                return Some(item);
            }
            prefetch(item);
            self.announced[entered % AHEAD] = item;
            entered += 1;
        }
        (left < entered).then(|| {
            (self.left, self.entered) = (left + 1, entered);
            self.announced[left % AHEAD]
        })
    }
}
