//! Processes that run one algorithm side by side, each on its own rows, and pool their sums after every step.
//!
//! Trees take hundreds of short steps over rows that are binned once, so their workers stay alive and keep a
//! connection to the driver. The driver runs the same algorithm without rows, and does the merging.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{decode, encode};
use crate::pipeline::Control;
use crate::{Error, Result};

/// How often a process that waits looks for a reason to stop.
const POLL: Duration = Duration::from_millis(50);
const GREETING_TIME: Duration = Duration::from_secs(5);

/// Tells the members of one gang from whatever else may connect.
pub type Token = [u8; 16];

#[derive(Default)]
pub enum Gang {
    #[default]
    Alone,
    Driver(Hub),
    Member(TcpStream),
}

/// The driver's end: a connection to each member, in the order of their rows.
pub struct Hub {
    listener: TcpListener,
    token: Token,
    members: Vec<TcpStream>,
}

fn lost(error: impl ToString) -> Error {
    Error::WorkerLost(error.to_string())
}

fn polled(stream: TcpStream) -> io::Result<TcpStream> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(POLL))?;
    stream.set_write_timeout(Some(POLL))?;
    Ok(stream)
}

/// Repeats `step`, which moves some bytes from an offset on, until all `bytes` are done or `check` fails.
fn transfer(
    bytes: usize,
    mut step: impl FnMut(usize) -> io::Result<usize>,
    check: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let mut done = 0;
    while done < bytes {
        match step(done) {
            Ok(0) => return Err(lost("the connection was closed")),
            Ok(more) => done += more,
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted => check()?,
                _ => return Err(lost(error)),
            },
        }
    }
    Ok(())
}

fn send(mut stream: &TcpStream, message: &[u8], check: &dyn Fn() -> Result<()>) -> Result<()> {
    let framed = [&(message.len() as u64).to_le_bytes(), message].concat();
    transfer(framed.len(), |done| stream.write(&framed[done..]), check)
}

fn receive(mut stream: &TcpStream, check: &dyn Fn() -> Result<()>) -> Result<Vec<u8>> {
    let mut length = [0; 8];
    transfer(length.len(), |done| stream.read(&mut length[done..]), check)?;
    let mut message = vec![0; u64::from_le_bytes(length) as usize];
    transfer(message.len(), |done| stream.read(&mut message[done..]), check)?;
    Ok(message)
}

impl Hub {
    /// Listens on a free port of `host`.
    pub fn open(host: &str) -> Result<Self> {
        let open = || {
            let (listener, mut token) = (TcpListener::bind((host, 0))?, Token::default());
            listener.set_nonblocking(true)?;
            getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
            Ok(Self { listener, token, members: Vec::new() })
        };
        open().map_err(|error: io::Error| Error::Limit(format!("Can't listen for workers at {host}: {error}.")))
    }

    pub fn port(&self) -> u16 {
        self.listener.local_addr().expect("the listener is bound").port()
    }

    pub fn token(&self) -> Token {
        self.token
    }

    /// A member that has just connected, with its rank. A stranger is turned away.
    fn newcomer(&self) -> Option<(usize, TcpStream)> {
        let (mut stream, _) = self.listener.accept().ok()?;
        stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(GREETING_TIME))).ok()?;
        let (mut token, mut rank) = (Token::default(), [0; 4]);
        stream.read_exact(&mut token).and_then(|()| stream.read_exact(&mut rank)).ok()?;
        (token == self.token).then_some((u32::from_le_bytes(rank) as usize, polled(stream).ok()?))
    }

    /// Waits until `size` members have joined.
    pub fn gather(mut self, size: usize, patience: Duration, control: &Control) -> Result<Gang> {
        let (mut members, start): (Vec<_>, _) = ((0..size).map(|_| None).collect(), Instant::now());
        while let absent @ 1.. = members.iter().filter(|member| member.is_none()).count() {
            control.check()?;
            match self.newcomer() {
                Some((rank, stream)) => members[rank] = Some(stream),
                None if start.elapsed() < patience => std::thread::sleep(POLL / 10),
                None => {
                    return Err(Error::Limit(format!(
                        "{absent} of {size} workers did not reach the driver's port {} within {} seconds. \
                         They must all run at once, and be able to connect to it.",
                        self.port(),
                        patience.as_secs()
                    )));
                }
            }
        }
        self.members = members.into_iter().flatten().collect();
        Ok(Gang::Driver(self))
    }

    /// A machine that fails closes no connections. Its loss shows when the member is started again elsewhere.
    fn check(&self, control: &Control) -> Result<()> {
        control.check()?;
        self.newcomer().map_or(Ok(()), |_| Err(lost("it was started again")))
    }
}

impl Gang {
    /// `rank` counts from 0, in the order of the rows.
    pub fn join(host: &str, port: u16, token: &Token, rank: u32) -> Result<Self> {
        let join = || {
            let mut stream = TcpStream::connect((host, port))?;
            stream.write_all(&[&token[..], &rank.to_le_bytes()].concat())?;
            polled(stream)
        };
        join().map(Self::Member).map_err(|error| lost(format!("can't connect to {host}:{port}: {error}")))
    }

    /// Gives every process the driver's `message`.
    pub fn announce(&self, message: Vec<u8>, control: &Control) -> Result<Vec<u8>> {
        match self {
            Self::Alone => Ok(message),
            Self::Member(driver) => receive(driver, &|| control.check()),
            Self::Driver(hub) => {
                hub.members.iter().try_for_each(|member| send(member, &message, &|| hub.check(control)))?;
                Ok(message)
            }
        }
    }

    /// Replaces the `value` of each process by that of all rows.
    pub fn pool<T: Serialize + DeserializeOwned>(
        &self,
        value: &mut T,
        control: &Control,
        mut merge: impl FnMut(&mut T, T),
    ) -> Result<()> {
        match self {
            Self::Alone => {}
            Self::Member(driver) => {
                send(driver, &encode(value), &|| control.check())?;
                *value = decode(&self.announce(Vec::new(), control)?)?;
            }
            Self::Driver(hub) => {
                for member in &hub.members {
                    merge(value, decode(&receive(member, &|| hub.check(control))?)?);
                }
                self.announce(encode(value), control)?;
            }
        }
        Ok(())
    }

    /// Fails unless all processes have come to the same `value`, as they would not if their maths libraries differed.
    pub fn agree_on(&self, value: &impl Serialize, control: &Control) -> Result<()> {
        if let Self::Alone = self {
            return Ok(());
        }
        let mut checksum = Some(crc32fast::hash(&encode(value)));
        self.pool(&mut checksum, control, |ours, theirs| *ours = ours.filter(|_| *ours == theirs))?;
        checksum.map(|_| ()).ok_or_else(|| Error::Internal("the workers came to different results".into()))
    }
}
