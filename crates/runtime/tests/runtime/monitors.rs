use std::time::Instant;

use demitasse_runtime::gc::{self, Cause, Extent};
use demitasse_runtime::scheduler::{self, Stop};
use demitasse_runtime::{Thread, monitor};
use heap::Softs;

use crate::world::World;

/// Moves the object, and lets the others run.
fn disturb(t: &Thread, round: usize) {
    gc::collect(t, Cause::Explicit, if round % 3 == 2 { Extent::Full(Softs::Clear) } else { Extent::Young });
    scheduler::yield_now(t);
}

#[test]
fn no_schedule_lets_two_threads_in_or_leaves_one_out() {
    for seed in 0..40 {
        let world = World::shuffled(seed);
        for thread in 0..4 {
            world.spawn(move |t, object, log| {
                for round in 0..5 {
                    monitor::synchronized(t, object, || {
                        // A wait that times out at once still gives the monitor up, and competes for it again.
                        if round == thread {
                            monitor::wait(t, object, Some(Instant::now())).unwrap();
                        }
                        log.add('(');
                        monitor::synchronized(t, object, || disturb(t, round));
                        scheduler::yield_now(t);
                        monitor::notify(t, t.raw(object), 1).unwrap();
                        log.add(')');
                    });
                }
            });
        }
        assert_eq!(world.finish(), "()".repeat(20), "seed {seed}");
    }
}

#[test]
fn no_schedule_loses_a_notification() {
    for seed in 0..40 {
        let world = World::shuffled(seed);
        for (place, name) in "abc".chars().enumerate() {
            world.spawn(move |t, object, log| {
                for round in 0..4 {
                    monitor::synchronized(t, object, || {
                        while log.text().len() % 3 != place {
                            monitor::wait(t, object, None).unwrap();
                        }
                        log.add(name);
                        monitor::notify(t, t.raw(object), usize::MAX).unwrap();
                        disturb(t, round);
                    });
                }
            });
        }
        assert_eq!(world.finish(), "abc".repeat(4), "seed {seed}");
    }
}

#[test]
fn a_thread_that_keeps_coming_back_cannot_starve_another() {
    let world = World::new();
    world.spawn(|t, object, log| {
        for _ in 0..10 {
            monitor::synchronized(t, object, || {
                log.add('a');
                scheduler::yield_now(t);
            });
        }
    });
    world.spawn(|t, object, log| monitor::synchronized(t, object, || log.add('b')));
    assert!(world.finish().find('b') < Some(4));
}

#[test]
fn notify_wakes_only_the_longest_waiter_which_gets_all_its_entries_back() {
    let world = World::new();
    for name in ['a', 'b'] {
        world.spawn(move |t, object, log| {
            (0..3).for_each(|_| monitor::enter(t, object));
            monitor::wait(t, object, None).unwrap();
            while monitor::exit_if_owned(t, t.raw(object)) {
                log.add(name);
            }
        });
    }
    let notify = || {
        world.spawn(|t, object, _| monitor::synchronized(t, object, || monitor::notify(t, t.raw(object), 1).unwrap()))
    };
    notify();
    assert_eq!((world.run(), world.log.text().as_str()), (Stop::Stuck, "aaa"));
    notify();
    assert_eq!(world.finish(), "aaabbb");
}

#[test]
fn only_the_owner_can_leave() {
    let world = World::new();
    let owner = world.spawn(|t, object, _| monitor::synchronized(t, object, || scheduler::yield_now(t)));
    world.spawn(move |t, object, log| {
        assert!(!monitor::exit_if_owned(t, t.raw(object)));
        assert_eq!(monitor::owner(t.vm(), t.raw(object)).map(|it| it.id), Some(owner));
        log.add('x');
    });
    assert_eq!(world.finish(), "x");
}
