//! The signs of life by which a peer tells a busy process from a dead one.

use alloc::vec::Vec;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, Scope};

use super::link::Wire;

/// Sends heartbeats until the result is dropped. Each wire has a thread, since a write to a stalled peer blocks.
pub(super) fn start_heartbeats<'scope>(
    scope: &'scope Scope<'scope, '_>,
    wires: impl Iterator<Item = &'scope Wire>,
) -> io::Result<Vec<Sender<()>>> {
    let start = |wire: &'scope Wire| {
        let (keep_beating, end) = mpsc::channel();
        let beat = move || {
            while end.recv_timeout(wire.pulse()) == Err(RecvTimeoutError::Timeout) {
                wire.heartbeat();
            }
        };
        thread::Builder::new().spawn_scoped(scope, beat).map(|_| keep_beating)
    };
    wires.map(start).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};
    use std::time::Duration;

    use super::super::link::{Alarm, Link};
    use super::*;

    #[test]
    fn a_stalled_link_does_not_silence_another() {
        let (listener, alarm) = (TcpListener::bind("127.0.0.1:0").unwrap(), Alarm::default());
        let [(stalled, _unread), (sound, mut peer)] = [(); 2].map(|()| {
            let socket = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
            let wire = Wire::new(socket, "peer".into(), 0, Duration::from_secs(60), alarm.clone());
            (wire.unwrap(), listener.accept().unwrap().0)
        });
        let has_failed = thread::scope(|scope| {
            // Far more than a socket buffers.
            scope.spawn(|| Link::new(stalled.clone()).write_all(&alloc::vec![0; 64 << 20]));
            let _beating = start_heartbeats(scope, [&*stalled, &*sound].into_iter()).unwrap();
            let has_failed = peer.read_exact(&mut [0; 4 * 8]).is_err() || alarm.get().is_some();
            stalled.cut();
            has_failed
        });
        assert!(!has_failed);
    }
}
