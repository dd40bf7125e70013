//! The least of a Luanti client: it makes an account, joins and walks in a circle. The server does
//! all its usual work for such a player, and one thread can be dozens of them.

use std::{net::UdpSocket, time::Duration};

const PROTOCOL_ID: [u8; 4] = *b"OEt\x03";
const FIRST_SEQUENCE_NUMBER: u16 = 65_500;
// Kinds of packet.
const CONTROL: u8 = 0;
const WHOLE: u8 = 1;
const RELIABLE: u8 = 3;
// Kinds of control packet.
const ACK: u8 = 0;
const SET_PEER_ID: u8 = 1;
// From the server.
const HELLO: u8 = 0x02;
const AUTH_ACCEPT: u8 = 0x03;
// To the server.
const INIT: u8 = 0x02;
const INIT2: u8 = 0x11;
const PLAYER_POS: u8 = 0x23;
const CLIENT_READY: u8 = 0x43;
const FIRST_SRP: u8 = 0x50;
/// A position is sent in thousandths of a node.
const UNITS_PER_NODE: f64 = 1000.0;
const NODES_PER_SECOND: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Connecting,
    Greeting,
    Registering,
    Playing,
}

pub struct Walker {
    socket: UdpSocket,
    name: String,
    radius: f64,
    peer_id: [u8; 2],
    stage: Stage,
    sequence_number: u16,
    unacknowledged: Vec<Vec<u8>>,
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

impl Walker {
    pub fn connect(port: u16, name: String, radius: f64) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(("127.0.0.1", port)).unwrap();
        socket.set_nonblocking(true).unwrap();
        let (sequence_number, unacknowledged) = (FIRST_SEQUENCE_NUMBER, Vec::new());
        let (peer_id, stage) = ([0, 0], Stage::Connecting);
        let mut walker =
            Self { socket, name, radius, peer_id, stage, sequence_number, unacknowledged };
        walker.insist(0, &[]);
        walker
    }

    fn send(&self, channel: u8, packet: &[u8]) {
        self.socket.send(&[&PROTOCOL_ID[..], &self.peer_id, &[channel], packet].concat()).unwrap();
    }

    fn command(&self, command: u8, fields: &[&[u8]]) {
        self.send(0, &[&[WHOLE, 0, command], &fields.concat()[..]].concat());
    }

    /// Queues a command that is sent until the server has it: a busy one drops packets.
    fn insist(&mut self, command: u8, fields: &[&[u8]]) {
        let [high, low] = self.sequence_number.to_be_bytes();
        let head = [RELIABLE, high, low, WHOLE, 0, command];
        self.unacknowledged.push([&head, &fields.concat()[..]].concat());
        self.sequence_number += 1;
    }

    /// Acknowledges all that has come, and reads only what joining needs.
    pub fn listen(&mut self) {
        let mut buffer = [0; 2048];
        while let Ok(length) = self.socket.recv(&mut buffer) {
            let (channel, mut packet) = (buffer[6], &buffer[7..length]);
            if let [RELIABLE, high, low, inner @ ..] = packet {
                if let ([CONTROL, SET_PEER_ID, high, low], Stage::Connecting) = (inner, self.stage)
                {
                    (self.peer_id, self.stage) = ([*high, *low], Stage::Greeting);
                }
                self.send(channel, &[CONTROL, ACK, *high, *low]);
                packet = inner;
            }
            match (packet, self.stage) {
                ([CONTROL, ACK, high, low], _) => {
                    self.unacknowledged.retain(|sent| sent[1..3] != [*high, *low]);
                }
                ([WHOLE, 0, HELLO, ..], Stage::Greeting) => {
                    self.insist(FIRST_SRP, &[&string("salt"), &string("verifier"), &[0]]);
                    self.stage = Stage::Registering;
                }
                ([WHOLE, 0, AUTH_ACCEPT, ..], Stage::Registering) => {
                    self.insist(INIT2, &[&string("en")]);
                    let (version, formspec_version) = ([5, 6, 1, 0], [0, 6]);
                    self.insist(CLIENT_READY, &[&version, &string("5.6.1"), &formspec_version]);
                    self.stage = Stage::Playing;
                }
                _ => {}
            }
        }
    }

    /// A real client does this ten times a second.
    pub fn speak(&self, elapsed: Duration) {
        self.unacknowledged.iter().for_each(|packet| self.send(0, packet));
        if self.stage == Stage::Greeting {
            let (map_format, compression, protocols) = ([29], [0, 0], [0, 37, 0, 41]);
            self.command(INIT, &[&map_format, &compression, &protocols, &string(&self.name)]);
        } else if self.stage == Stage::Playing {
            let (sin, cos) = (elapsed.as_secs_f64() * NODES_PER_SECOND / self.radius).sin_cos();
            let position = [self.radius * cos, -0.5, self.radius * sin];
            let position = position.map(|nodes| ((nodes * UNITS_PER_NODE) as i32).to_be_bytes());
            let (speed_look_and_keys, view) = ([0; 24], [100, 2]);
            self.command(PLAYER_POS, &[position.as_flattened(), &speed_look_and_keys, &view]);
        }
    }
}
