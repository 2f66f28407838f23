//! Where the processes of a cluster are, and how to reach them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

use super::failure;
use crate::control::{Error, Result};

/// Where this process stands in its cluster.
#[derive(Clone, Debug)]
pub(crate) struct Hosts {
    /// `HOST:PORT` for each process. A name is resolved whenever it is used, since it may appear or move while
    /// its host starts.
    pub addresses: Vec<String>,
    pub process: usize,
}

impl Hosts {
    pub fn name(&self, process: usize) -> String {
        format!("process {process} at {}", self.addresses[process])
    }

    pub fn check(&self) -> Result<()> {
        let (addresses, process) = (&self.addresses, self.process);
        let is_unfit = |&(at, address): &(usize, &String)| {
            let port = address.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
            port.unwrap_or(0) == 0 || addresses[..at].contains(address)
        };
        let message = match addresses.iter().enumerate().find(is_unfit) {
            Some((_, address)) => format!("the address {address} is given twice, or has no port"),
            None if process < addresses.len() => return Ok(()),
            None => format!(
                "there is no process {process} among {} hosts, which count from 0",
                addresses.len()
            ),
        };
        Err(Error::invalid_input(message))
    }

    /// Listens on `address`, or else on the first address of this process's name that will do. Returns also where.
    pub fn listen(&self, address: Option<SocketAddr>) -> Result<(TcpListener, SocketAddr)> {
        let own =
            address.map_or_else(|| self.addresses[self.process].clone(), |it| format!("{it}"));
        let listen = || -> io::Result<_> {
            let listener = TcpListener::bind(&own)?;
            listener.set_nonblocking(true)?;
            listener.local_addr().map(|address| (listener, address))
        };
        listen().map_err(|error| failure(format!("could not listen on {own}: {error}")))
    }

    /// Connects to the first address of `process` that answers, or says what each one did.
    pub fn dial(&self, process: usize, patience: Duration) -> Result<TcpStream, String> {
        let addresses = self.addresses[process].to_socket_addrs();
        dial_any(
            addresses.map_err(|error| format!("its name was not resolved: {error}"))?,
            patience,
        )
    }
}

fn dial_any(
    addresses: impl Iterator<Item = SocketAddr>,
    patience: Duration,
) -> Result<TcpStream, String> {
    let mut failures = Vec::new();
    for address in addresses {
        let error = match TcpStream::connect_timeout(&address, patience) {
            Ok(socket) if socket.local_addr().is_ok_and(|local| local != address) => {
                return Ok(socket);
            }
            // On loopback, dialling a free port can connect the socket to itself.
            Ok(_) => io::ErrorKind::ConnectionRefused.into(),
            Err(error) => error,
        };
        failures.push(format!("connecting to {address} gave: {error}"));
    }
    Err(failures.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_is_tried() {
        let [open, closed] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let addresses = [&closed, &open].map(|listener| listener.local_addr().unwrap());
        let dial = || dial_any(addresses.into_iter(), Duration::from_secs(60));
        drop(closed);
        assert_eq!(dial().unwrap().peer_addr().unwrap(), addresses[1]);
        drop(open);
        let failures = dial().unwrap_err();
        assert!(
            addresses.iter().all(|it| failures.contains(&format!("{it} gave: "))),
            "{failures}"
        );
    }
}
