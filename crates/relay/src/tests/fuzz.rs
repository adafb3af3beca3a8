//! Random input on each of the relay's three sides. `PROPTEST_CASES` sets how much.

use std::collections::BTreeSet;
use std::os::fd::OwnedFd;
use std::time::Duration;

use kbvm::xkb::Context;
use kbvm::xkb::diagnostic::Diagnostic;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use wayland_client::backend::protocol::ArgumentType;

use super::rig::{Peer, Rig, THEIR_KEYMAP, file};
use crate::control::{Answer, Event, Request, WindowRequest};
use crate::wire::Argument;
use crate::{interfaces, keymap, packet};

/// The interfaces that the relay does more with than pass on.
const OF_INTEREST: [&str; 7] = [
    "wl_subcompositor",
    "wp_viewporter",
    "gtk_shell1",
    "xdg_wm_dialog_v1",
    "zwp_linux_dmabuf_v1",
    "zwp_primary_selection_device_manager_v1",
    "wl_drm",
];

#[derive(Clone, Debug)]
enum Move {
    Host(WindowRequest),
    HostBytes(Vec<u8>),
    End,
    Reconnect,
    Pass(u16),
    /// One of the messages of one of the objects, from the app or the compositor.
    Message {
        is_request: bool,
        object: Index,
        opcode: Index,
        numbers: Vec<u32>,
    },
    Bytes {
        is_request: bool,
        bytes: Vec<u8>,
    },
}

fn number() -> impl Strategy<Value = u32> {
    prop_oneof![
        0..40u32,
        0x10f..0x113u32,
        any::<u32>(),
        Just(u32::MAX),
        Just(1 << 31),
        Just(u32::MAX >> 1)
    ]
}

fn keys() -> impl Strategy<Value = Vec<(u32, [u32; 2])>> {
    vec((number(), [number(), number()]), 0..8)
}

fn host_move() -> impl Strategy<Value = Move> {
    let place = || prop_oneof![0.0..80.0, any::<f64>()];
    let event = prop_oneof![
        (place(), place()).prop_map(|(x, y)| Event::Move { x, y }),
        Just(Event::Leave),
        (number(), any::<bool>()).prop_map(|(code, down)| Event::Button { code, down }),
        any::<(bool, bool)>()
            .prop_map(|(is_upright, is_back)| Event::Wheel { is_upright, is_back }),
        keys().prop_map(Event::Keymap),
        (number(), any::<bool>()).prop_map(|(code, down)| Event::Key { code, down }),
    ];
    let format =
        prop_oneof![vec(any::<char>(), 0..9).prop_map(String::from_iter), Just("x".repeat(5000))];
    let plain = [
        WindowRequest::Draw,
        WindowRequest::Focus,
        WindowRequest::Ping,
        WindowRequest::Picture,
        WindowRequest::Show,
    ];
    prop_oneof![
        6 => vec(event, 0..12).prop_map(|events| Move::Host(WindowRequest::Input { turn: 0, events })),
        2 => (0..3u64, vec(format, 0..3)).prop_map(|(token, formats)| Move::Host(WindowRequest::Offer { token, formats })),
        3 => proptest::sample::select(plain.to_vec()).prop_map(Move::Host),
        1 => vec(any::<u8>(), 0..40).prop_map(Move::HostBytes),
        1 => prop_oneof![Just(Move::End), Just(Move::Reconnect), (0..11_000u16).prop_map(Move::Pass)],
    ]
}

fn any_move() -> impl Strategy<Value = Move> {
    let message = (proptest::bool::weighted(0.8), any::<(Index, Index)>(), vec(number(), 12));
    prop_oneof![
        40 => host_move(),
        400 => message.prop_map(|(is_request, (object, opcode), numbers)| Move::Message { is_request, object, opcode, numbers }),
        1 => any::<(bool, Vec<u8>)>().prop_map(|(is_request, bytes)| Move::Bytes { is_request, bytes }),
    ]
}

fn say(peer: &mut Peer, (object, opcode): (Index, Index), numbers: &[u32]) {
    let speakers =
        Vec::from_iter(peer.objects.iter().filter(|it| !peer.vocabulary(it.1).is_empty()));
    let (&object, interface) = *object.get(&speakers);
    let description = opcode.get(peer.vocabulary(interface));
    if description.name == "bind" {
        return;
    }
    let mut wanted = description.arg_interfaces.iter();
    let argument = |(kind, &number): (&ArgumentType, &u32)| match kind {
        ArgumentType::Object(_) => {
            let wanted = wanted.next().map(|it| it.name);
            let fitting =
                peer.objects.iter().filter(|it| wanted.is_none_or(|name| it.1.name == name));
            Argument::Object(
                fitting
                    .map(|it| *it.0)
                    .cycle()
                    .nth(number as usize % 7)
                    .filter(|_| number != 0)
                    .unwrap_or(0),
            )
        }
        ArgumentType::NewId => Argument::NewId(peer.next_id()),
        ArgumentType::Str(_) => Argument::text(&number.to_string()),
        ArgumentType::Array => {
            Argument::Bytes(number.to_ne_bytes().repeat(3)[..number as usize % 12].to_vec())
        }
        ArgumentType::Fd => Argument::File(file()),
        _ => Argument::Word(number),
    };
    let arguments =
        description.signature.iter().zip(numbers.iter().cycle()).map(argument).collect();
    peer.say(object, description.name, arguments);
}

fn make(rig: &mut Rig, step: Move) {
    match step {
        Move::Host(mut request) => {
            if let (WindowRequest::Input { turn, .. }, Some(Ok(Answer::Windows(all)))) =
                (&mut request, rig.call(Request::List))
            {
                *turn = all.first().map_or(0, |it| it.turn);
            }
            rig.call(Request::Window(rig.window, request));
        }
        Move::HostBytes(bytes) => {
            rig.send(&bytes);
            rig.reconnect();
        }
        Move::End => drop(rig.call(Request::End { pid: 77 })),
        Move::Reconnect => rig.reconnect(),
        Move::Pass(milliseconds) => rig.pass(Duration::from_millis(milliseconds.into())),
        Move::Message { is_request, object, opcode, numbers } => {
            say(
                if is_request { &mut rig.app } else { &mut rig.compositor },
                (object, opcode),
                &numbers,
            );
        }
        Move::Bytes { is_request, bytes } => {
            let peer = if is_request { &rig.app } else { &rig.compositor };
            let _ = packet::send(&peer.channel.socket, &bytes, &[] as &[OwnedFd]);
        }
    }
    rig.turn();
}

proptest! {
    #[test]
    fn nothing_from_a_host_breaks_the_protocol_or_outlasts_it(moves in vec(host_move(), 1..30)) {
        let (mut rig, mut down, mut has_their_keymap, mut entered) = (Rig::new(), BTreeSet::new(), true, 0);
        for step in moves.into_iter().chain([Move::Reconnect]) {
            make(&mut rig, step);
            for (name, event) in rig.events() {
                match name {
                    "key" | "button" if event.word(3) == 1 => prop_assert!(down.insert(event.word(2))),
                    "key" | "button" => prop_assert!(down.remove(&event.word(2))),
                    "keymap" => has_their_keymap = event.word(2) == THEIR_KEYMAP,
                    "enter" => entered += 1,
                    "leave" => entered -= 1,
                    _ => {}
                }
            }
            prop_assert!(rig.requests().is_empty());
        }
        prop_assert_eq!((down.len(), has_their_keymap, entered), (0, true, 0));
    }

    #[test]
    fn nothing_from_any_side_ends_the_relay(moves in vec(any_move(), 1..300)) {
        let mut rig = Rig::new();
        OF_INTEREST.into_iter().for_each(|name| _ = rig.bind(name));
        for step in moves {
            make(&mut rig, step);
            // The relay keeps its own panics from apps, by dropping the host.
            prop_assert!(rig.relay.hosts().count() == 1);
        }
    }

    #[test]
    fn any_keys_make_a_key_map_that_compiles(keys in keys()) {
        let mut faults = Vec::<Diagnostic>::new();
        prop_assert!(Context::default().keymap_from_bytes(&mut faults, None, keymap::text(&keys)).is_ok());
        prop_assert!(faults.is_empty(), "{faults:?}");
    }
}

#[test]
fn every_object_that_a_message_makes_has_a_known_interface() {
    let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(interfaces::globals()));
    while let Some(interface) = open.pop() {
        let makers = interface
            .requests
            .iter()
            .chain(interface.events)
            .filter(|it| it.signature.contains(&ArgumentType::NewId));
        let children = makers.map(|it| {
            interfaces::child(interface, it)
                .unwrap_or_else(|| panic!("{}.{}", interface.name, it.name))
        });
        open.extend(children.filter(|it| seen.insert(it.name)));
    }
    assert!(seen.contains("wl_buffer"));
}
