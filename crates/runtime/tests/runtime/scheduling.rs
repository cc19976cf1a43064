use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::time::{Duration, Instant};

use demitasse_runtime::Wait;
use demitasse_runtime::scheduler::{self, PollFlags, Stop};

use crate::world::World;

fn take_turns(world: World) -> String {
    for name in ['a', 'b', 'c'] {
        world.spawn(move |t, _, log| {
            for _ in 0..4 {
                log.add(name);
                scheduler::yield_now(t);
            }
        });
    }
    world.finish()
}

#[test]
fn threads_take_turns_in_order() {
    assert_eq!(take_turns(World::new()), "abcabcabcabc");
}

#[test]
fn a_seed_replays_a_schedule() {
    assert_eq!(take_turns(World::shuffled(1)), take_turns(World::shuffled(1)));
    assert_ne!(take_turns(World::shuffled(1)), take_turns(World::shuffled(2)));
}

#[test]
fn no_sleeper_wakes_before_its_deadline() {
    let world = World::new();
    for millis in [3, 1, 2] {
        world.spawn(move |t, _, log| {
            let deadline = Instant::now() + Duration::from_millis(millis);
            scheduler::block(t, Wait::Sleep, Some(deadline));
            log.add(if Instant::now() >= deadline { '+' } else { '-' });
        });
    }
    assert_eq!(world.finish(), "+++");
}

#[test]
fn waking_twice_gives_one_turn_and_cancels_the_deadline() {
    let world = World::new();
    let sleeper = world.spawn(|t, _, log| {
        scheduler::block(t, Wait::Sleep, Some(Instant::now() + Duration::from_secs(3600)));
        log.add('s');
        scheduler::block(t, Wait::Park, None);
        log.add('p');
    });
    world.spawn(move |t, _, _| (0..2).for_each(|_| t.vm().scheduler.wake(sleeper)));
    assert_eq!((world.run(), world.log.text().as_str()), (Stop::Stuck, "s"));
    world.vm.scheduler.wake(sleeper);
    assert_eq!(world.finish(), "sp");
}

#[test]
fn a_halt_stops_every_thread_and_dropping_the_vm_frees_what_they_own() {
    let (world, owned) = (World::new(), Rc::new(()));
    for halts in [false, true, false] {
        let owned = owned.clone();
        world.spawn(move |t, _, log| {
            log.add('>');
            if halts {
                scheduler::halt(t, 7)
            } else {
                scheduler::yield_now(t)
            }
            log.add('<');
            drop(owned);
        });
    }
    assert_eq!((world.run(), world.log.text().as_str()), (Stop::Halted(7), ">>"));
    drop(world);
    assert_eq!(Rc::strong_count(&owned), 1);
}

#[test]
fn a_ready_descriptor_is_noticed_while_another_thread_is_busy() {
    let (world, (mut near, mut far)) = (World::new(), UnixStream::pair().unwrap());
    world.spawn(move |t, _, log| {
        scheduler::wait_for_fd(t, near.as_raw_fd(), PollFlags::IN, None);
        let mut byte = [0];
        near.read_exact(&mut byte).unwrap();
        log.add(byte[0].into());
    });
    world.spawn(move |t, _, log| {
        far.write_all(b"r").unwrap();
        (0..1000).for_each(|_| scheduler::yield_now(t));
        log.add('w');
    });
    assert_eq!(world.finish(), "rw");
}

#[test]
fn a_blocking_call_blocks_only_its_own_thread() {
    let (world, (sender, receiver)) = (World::new(), std::sync::mpsc::channel());
    world.spawn(|t, _, log| log.add(scheduler::run_blocking(t, move || receiver.recv().unwrap()).unwrap()));
    world.spawn(move |_, _, _| sender.send('x').unwrap());
    assert_eq!(world.finish(), "x");
}
