//! The engine objects, threads and tasks of one call of the user's.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use extendr_api::prelude::*;
use rxscale_engine::error::guarded;
use rxscale_engine::pipeline::Control;
use rxscale_engine::{Error, Result};

use crate::fill::TextRows;
use crate::values::strings::KnownLevels;

/// Expressions are evaluated recursively, so workers get as much stack as R's own thread usually has.
const STACK_BYTES: usize = 8 << 20;

pub type Outcome = Option<Box<dyn Any + Send>>;

pub enum Event {
    /// Strings, which only R's thread can make.
    Text(TextRows),
    /// Perhaps with an object for R.
    Done(Result<Outcome>),
}

pub struct Job {
    process: u32,
    threads: usize,
    /// A pool of the job's own is never inherited through a fork.
    pool: Option<rayon::ThreadPool>,
    control: Arc<Control>,
    last_id: i32,
    tasks: HashMap<i32, Receiver<Event>>,
    objects: HashMap<i32, Box<dyn Any>>,
    /// R values that the engine points into, each kept while a copy of its token lives.
    borrowed: Vec<(Arc<()>, Robj)>,
    pub levels: KnownLevels,
}

thread_local! {
    /// Jobs that are still open when R exits are not dropped, as R's values are gone by then.
    static JOBS: std::mem::ManuallyDrop<RefCell<Vec<Option<Job>>>> = Default::default();
}

/// The gate for every entry point.
pub fn with_job<T: Into<Robj>>(id: i32, work: impl FnOnce(&mut Job) -> Result<T>) -> Robj {
    // The job is taken out meanwhile: if R fails to allocate and jumps over this frame, no borrow is left open.
    let mut job = JOBS.with(|jobs| jobs.borrow_mut().get_mut(id as usize).and_then(Option::take));
    let result = guarded(|| match job.as_mut().filter(|job| job.process == std::process::id()) {
        Some(job) => work(job).map(Into::into),
        None => Err(Error::Internal("a closed job was used".into())),
    });
    JOBS.with(|jobs| jobs.borrow_mut().get_mut(id as usize).map(|slot| *slot = job));
    result.unwrap_or_else(|error| {
        let mut failure: Robj = list!(class = error.class(), message = error.to_string().replace('\0', "")).into();
        failure.set_class(["rxscale_failure"]).expect("a list takes a class");
        failure
    })
}

impl Job {
    pub fn add(&mut self, object: impl Any) -> i32 {
        self.add_boxed(Box::new(object))
    }

    fn add_boxed(&mut self, object: Box<dyn Any>) -> i32 {
        self.last_id += 1;
        self.objects.insert(self.last_id, object);
        self.last_id
    }

    pub fn find<T: Any>(&self, id: i32) -> Option<&T> {
        self.objects.get(&id)?.downcast_ref()
    }

    pub fn get<T: Any>(&self, id: i32) -> &T {
        self.find(id).expect("R refers to a live object of the right type")
    }

    pub fn get_mut<T: Any>(&mut self, id: i32) -> &mut T {
        self.objects.get_mut(&id).and_then(|object| object.downcast_mut()).expect("R refers to a live object")
    }

    pub fn take<T: Any>(&mut self, id: i32) -> T {
        *self.objects.remove(&id).and_then(|object| object.downcast().ok()).expect("R refers to a live object")
    }

    pub fn control(&self) -> Arc<Control> {
        self.control.clone()
    }

    /// Keeps `value` from R's garbage collector while the token or a copy of it lives.
    pub fn borrow(&mut self, value: Robj) -> Arc<()> {
        let token = Arc::new(());
        self.borrowed.push((token.clone(), value));
        token
    }

    /// Runs `work` on the job's threads, and returns the number of the task.
    pub fn start(
        &mut self,
        work: impl FnOnce(&Control, &Sender<Event>) -> Result<Outcome> + Send + 'static,
    ) -> Result<i32> {
        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build();
                none.insert(pool.map_err(|error| Error::Limit(format!("Can't start threads: {error}.")))?)
            }
        };
        let ((sender, receiver), control) = (channel(), self.control.clone());
        pool.spawn(move || _ = sender.send(Event::Done(guarded(|| work(&control, &sender)))));
        self.last_id += 1;
        self.tasks.insert(self.last_id, receiver);
        Ok(self.last_id)
    }
}

#[extendr]
fn rs_cores() -> i32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as i32)
}

#[extendr]
fn rs_open_job(threads: i32) -> i32 {
    let (control, tasks, objects, borrowed, levels) = Default::default();
    let job = Job {
        process: std::process::id(),
        threads: threads as usize,
        pool: None,
        control,
        last_id: 0,
        tasks,
        objects,
        borrowed,
        levels,
    };
    JOBS.with(|jobs| {
        let jobs = &mut *jobs.borrow_mut();
        let id = jobs.iter().position(Option::is_none).unwrap_or(jobs.len());
        jobs.resize_with(jobs.len().max(id + 1), || None);
        jobs[id] = Some(job);
        id as i32
    })
}

/// Stops the job's tasks and undoes whatever they did not commit.
#[extendr]
fn rs_close_job(job: i32) {
    let Some(job) = JOBS.with(|jobs| jobs.borrow_mut().get_mut(job as usize)?.take()) else { return };
    if job.process != std::process::id() {
        // Its threads and files belong to the parent process.
        return std::mem::forget(job);
    }
    job.control.cancel();
    for events in job.tasks.values() {
        events.iter().find(|event| matches!(event, Event::Done(_)));
    }
}

#[extendr]
fn rs_release(job: i32, ids: &[i32]) -> Robj {
    with_job(job, |job| {
        ids.iter().for_each(|id| _ = job.objects.remove(id));
        job.borrowed.retain(|(token, _)| Arc::strong_count(token) > 1);
        Ok(())
    })
}

/// `NULL` while the task runs. Then the number of its result, or 0 if it has none.
#[extendr]
fn rs_wait(job: i32, task: i32, seconds: f64) -> Robj {
    with_job(job, |job| {
        let deadline = Instant::now() + Duration::from_secs_f64(seconds);
        while let Some(patience) = deadline.checked_duration_since(Instant::now()) {
            match job.tasks[&task].recv_timeout(patience) {
                Ok(Event::Text(rows)) => rows.write(),
                Ok(Event::Done(outcome)) => {
                    job.tasks.remove(&task);
                    return Ok(Robj::from(outcome?.map_or(0, |object| job.add_boxed(object))));
                }
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Internal("a task vanished".into())),
            }
        }
        Ok(().into())
    })
}

extendr_module! {
    mod job;
    fn rs_cores;
    fn rs_open_job;
    fn rs_close_job;
    fn rs_release;
    fn rs_wait;
}
