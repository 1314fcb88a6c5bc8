//! Moves the state of sinks between the processes of a cluster, and connects the members of a gang.

use std::sync::Arc;
use std::time::Duration;

use extendr_api::prelude::*;
use rxscale_engine::cluster::{Gang, Hub, from_base64, to_base64, watch_driver};

use crate::arguments::Spec;
use crate::job::with_job;
use crate::sinks::shared_sink;
use crate::values::named_list;

#[extendr]
fn rs_to_base64(bytes: &[u8]) -> String {
    to_base64(bytes)
}

/// `NULL` if the text is not Base64.
#[extendr]
fn rs_from_base64(text: &str) -> Robj {
    from_base64(text).map_or_else(|| ().into(), |bytes| Raw::from_bytes(&bytes).into())
}

/// The result of a task that gives bytes.
#[extendr]
fn rs_take_bytes(job: i32, id: i32) -> Robj {
    with_job(job, |job| Ok(Raw::from_bytes(&job.take::<Vec<u8>>(id))))
}

#[extendr]
fn rs_sink_brief(job: i32, sink: i32) -> Robj {
    with_job(job, |job| Ok(Raw::from_bytes(&shared_sink(job, sink).brief())))
}

/// `numbering` is empty, or has the rows before those of this process, and all rows.
#[extendr]
fn rs_follow_brief(job: i32, sink: i32, brief: &[u8], numbering: &[f64]) -> Robj {
    with_job(job, |job| {
        let sink = shared_sink(job, sink);
        if let &[before, total] = numbering {
            sink.number_from(before as u64, total as u64);
        }
        sink.follow(brief)
    })
}

/// `NULL` unless the sink numbers its rows.
#[extendr]
fn rs_rows_numbered(job: i32, sink: i32) -> Robj {
    with_job(job, |job| Ok(shared_sink(job, sink).rows_numbered().map_or_else(|| ().into(), |n| Robj::from(n as f64))))
}

#[extendr]
fn rs_sink_state(job: i32, sink: i32) -> Robj {
    with_job(job, |job| Ok(Raw::from_bytes(&shared_sink(job, sink).state())))
}

#[extendr]
fn rs_absorb_state(job: i32, sink: i32, state: &[u8]) -> Robj {
    with_job(job, |job| shared_sink(job, sink).absorb(state))
}

/// The hub's `id`, and the `port` and `token` with which members join.
#[extendr]
fn rs_open_hub(job: i32, host: &str) -> Robj {
    with_job(job, |job| {
        let hub = Hub::open(host)?;
        let (port, token) = (i32::from(hub.port()), Raw::from_bytes(&hub.token()));
        Ok(named_list([("id", job.add(hub).into()), ("port", port.into()), ("token", token.into())]))
    })
}

/// Starts the task whose result is the driver's gang.
#[extendr]
fn rs_gather_gang(job: i32, hub: i32, size: i32, seconds: f64) -> Robj {
    with_job(job, |job| {
        let (hub, patience) = (job.take::<Hub>(hub), Duration::from_secs_f64(seconds));
        job.start(move |control, _| Ok(Some(Box::new(Arc::new(hub.gather(size as usize, patience, control)?)))))
    })
}

/// `hub` has the `host`, the `port` and the `token`.
#[extendr]
fn rs_join_gang(job: i32, hub: Robj, rank: i32) -> Robj {
    with_job(job, |job| {
        let hub = Spec::new(&hub);
        let token = hub.get("token").as_raw_slice().and_then(|bytes| bytes.try_into().ok());
        let ((host, port), token) = hub.text("host").zip(hub.number("port")).zip(token).expect("R describes the hub");
        Ok(job.add(Arc::new(Gang::join(&host, port as u16, &token, rank as u32 - 1)?)))
    })
}

/// Starts the task whose result is the driver's `message`.
#[extendr]
fn rs_announce(job: i32, gang: i32, message: &[u8]) -> Robj {
    with_job(job, |job| {
        let (gang, message) = (job.get::<Arc<Gang>>(gang).clone(), message.to_vec());
        job.start(move |control, _| Ok(Some(Box::new(gang.announce(message, control)?))))
    })
}

/// An interrupt lets R remove its files.
fn end_task() {
    #[cfg(target_os = "linux")]
    // SAFETY: these calls take no pointers, and R has a handler for the signal.
    unsafe {
        libc::kill(libc::getpid(), libc::SIGINT);
    }
    #[cfg(not(target_os = "linux"))]
    std::process::exit(1);
}

#[extendr]
fn rs_watch_driver(host: String, port: i32) {
    watch_driver(host, port as u16, end_task);
}

extendr_module! {
    mod cluster;
    fn rs_to_base64;
    fn rs_from_base64;
    fn rs_take_bytes;
    fn rs_sink_brief;
    fn rs_follow_brief;
    fn rs_rows_numbered;
    fn rs_sink_state;
    fn rs_absorb_state;
    fn rs_open_hub;
    fn rs_gather_gang;
    fn rs_join_gang;
    fn rs_announce;
    fn rs_watch_driver;
}
