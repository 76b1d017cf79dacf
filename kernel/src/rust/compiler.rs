//! Runs rustc for the builder, and as early as it can.
//!
//! evcxr infers a cell's types before it asks for a build, and the two take about as long. So when a cell is edited and
//! run again, its last builds are started at once with the same edit. One is used only if evcxr then orders exactly that.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitStatus, Output};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, mem, thread};

use shaderbook::host::{Session, lock};

use super::attempts::Attempts;
use super::generated;
use super::job::{Built, Environment, Job, Order, SOURCE};
use crate::process::launch::evcxr_folder;

/// A cell whose value cannot show itself takes two builds. More would only wait for a core.
const MOST_GUESSES: usize = 2;

fn socket(session: &Session) -> PathBuf {
    session.folder().join("compiler.sock")
}

/// The builder's end.
pub fn build(session: &Session, order: &Order) -> io::Result<Output> {
    let mut stream = UnixStream::connect(socket(session))?;
    stream.write_all(&serde_json::to_vec(order)?)?;
    stream.shutdown(Shutdown::Write)?;
    let answer: Result<Built, String> = serde_json::from_str(&io::read_to_string(stream)?)?;
    let Built { status, log } =
        answer.map_err(|error| io::Error::other(format!("cannot run rustc: {error}")))?;
    Ok(Output { status: ExitStatus::from_raw(status), stdout: Vec::new(), stderr: log.into() })
}

#[derive(Default)]
struct State {
    loaded: Option<Job>,
    guesses: VecDeque<(Order, Job)>,
    /// The cell that is running or ran last, with the variables that it found and the builds that it took.
    cell: String,
    variables: BTreeMap<String, String>,
    orders: Vec<Order>,
    cells_ended: u64,
    has_run: bool,
    has_plain_value: bool,
}

pub struct Compiler {
    session: Session,
    rustc: PathBuf,
    state: Mutex<State>,
}

impl Compiler {
    pub fn start(session: &Session, rustc: PathBuf) -> io::Result<Arc<Compiler>> {
        let listener = UnixListener::bind(socket(session))?;
        let compiler = Arc::new(Compiler { session: session.clone(), rustc, state: Mutex::default() });
        let own = compiler.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let own = own.clone();
                thread::spawn(move || own.serve(stream).ok());
            }
        });
        Ok(compiler)
    }

    pub fn begin_cell(&self, cell: &str, variables: BTreeMap<String, String>) {
        let state = &mut *lock(&self.state);
        let (orders, last) = (mem::take(&mut state.orders), mem::replace(&mut state.cell, cell.into()));
        // The builds after a failed one only look for a better message.
        let likely = if state.variables != variables {
            0
        } else if state.has_run {
            MOST_GUESSES
        } else {
            1
        };
        for order in orders.into_iter().take(likely).take_while(|order| order.environment.is_none()) {
            let Some(source) = generated::edited(&order.source, &last, cell, state.has_run) else {
                break;
            };
            let guess = Order { source, ..order };
            let Ok(job) = self.begin_job(state, &guess) else { break };
            state.guesses.push_back((guess, job));
        }
        state.variables = variables;
    }

    pub fn end_cell(&self, has_run: bool) {
        let state = &mut *lock(&self.state);
        state.guesses.clear();
        (state.has_run, state.cells_ended) = (has_run, state.cells_ended + 1);
        // rustc lingers after the signal, and would refuse the next cell.
        state.loaded.take_if(|_| self.session.is_interrupted());
    }

    fn load(&self, environment: Option<&Environment>) -> io::Result<Job> {
        Job::load(&self.rustc, &evcxr_folder(&self.session), environment)
    }

    fn begin_job(&self, state: &mut State, order: &Order) -> io::Result<Job> {
        let loaded = state.loaded.take_if(|job| order.environment.is_none() && job.is_alive());
        let job = loaded.map_or_else(|| self.load(order.environment.as_ref()), Ok)?;
        // One that was started after the signal would never get it.
        if self.session.is_interrupted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        job.start(order)
    }

    /// The build of an interrupted cell can outlast it, and must then leave the next cell's files alone.
    fn state_during(&self, cell_number: u64) -> io::Result<MutexGuard<'_, State>> {
        Some(lock(&self.state))
            .filter(|state| state.cells_ended == cell_number)
            .ok_or(io::ErrorKind::Interrupted.into())
    }

    fn job_for(&self, state: &mut State, order: &Order) -> io::Result<Job> {
        // The kernel finds the line of a panic there.
        fs::write(evcxr_folder(&self.session).join(SOURCE), &order.source)?;
        state.orders.push(order.clone());
        if let Some((_, job)) = state.guesses.pop_front().filter(|(guess, _)| guess == order) {
            return Ok(job);
        }
        state.guesses.clear();
        self.begin_job(state, order)
    }

    fn attempt(&self, cell_number: u64, order: &Order) -> io::Result<Built> {
        let mut job = self.job_for(&mut *self.state_during(cell_number)?, order)?;
        let built = job.wait()?;
        if built.status == 0 {
            let _still_running = self.state_during(cell_number)?;
            fs::rename(job.output(), &order.output)?;
        }
        Ok(built)
    }

    fn fulfil(&self, order: &Order) -> io::Result<Built> {
        let state = lock(&self.state);
        let (number, cell, has_plain_value) = (state.cells_ended, state.cell.clone(), state.has_plain_value);
        drop(state);
        let rustc = |source| self.attempt(number, &Order { source, ..order.clone() });
        let mut attempts = Attempts { cell: &cell, has_plain_value, rustc: &rustc };
        let built = attempts.build(&order.source)?;
        self.state_during(number)?.has_plain_value = attempts.has_plain_value;
        Ok(built)
    }

    fn serve(&self, mut stream: UnixStream) -> io::Result<()> {
        let built = self
            .fulfil(&serde_json::from_str(&io::read_to_string(&stream)?)?)
            .map_err(|error| error.to_string());
        stream.write_all(&serde_json::to_vec(&built)?)?;
        drop(stream);
        let state = &mut *lock(&self.state);
        if !state.loaded.as_mut().is_some_and(Job::is_alive) {
            state.loaded = Some(self.load(None)?);
        }
        Ok(())
    }
}
