//! Lets a task notice that the driver no longer waits for it. Spark can't stop a process that it pipes to.

use std::io::ErrorKind::ConnectionRefused;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

const PAUSE: Duration = Duration::from_secs(1);

/// Calls `on_end`, from a thread of its own, once the driver stops listening at `port`. Nothing is sent, and nothing
/// needs to be accepted. A port that refuses from the start may be behind a firewall, and is not watched.
pub fn watch_driver(host: String, port: u16, on_end: fn()) {
    std::thread::spawn(move || {
        let Some(address) = (host, port).to_socket_addrs().ok().and_then(|mut all| all.next()) else { return };
        let refuses = || TcpStream::connect_timeout(&address, PAUSE).is_err_and(|it| it.kind() == ConnectionRefused);
        if !refuses() {
            while !refuses() {
                std::thread::sleep(PAUSE);
            }
            on_end();
        }
    });
}
