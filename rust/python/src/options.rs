//! Reads the keyword options of a search, and runs it where Python can watch and cancel it.

use std::sync::mpsc;
use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use slide_core::{Budget, Metric, Options, Progress, Strategy, Watcher, engine_names};

use crate::callback::call;

pub type Keywords<'py> = Bound<'py, PyDict>;

/// The options that are Python's own objects.
#[derive(Default)]
struct Hooks {
    progress: Option<Py<PyAny>>,
    /// Anything with `is_set()`, such as a `threading.Event`.
    cancel: Option<Py<PyAny>>,
}

impl Hooks {
    fn is_cancelled(&self, py: Python<'_>) -> PyResult<bool> {
        self.cancel
            .as_ref()
            .map_or(Ok(false), |it| call(&it.bind(py).getattr("is_set")?, ())?.is_truthy())
    }

    /// Reports progress, and says whether the search is cancelled.
    fn poll(&self, py: Python<'_>, now: Progress) -> PyResult<bool> {
        py.check_signals()?;
        if let Some(callback) = &self.progress {
            let seconds = now.elapsed.as_secs_f64();
            let Progress { engine, depth, states, memory, best, lower_bound, .. } = now;
            call(callback.bind(py), (engine, depth, states, seconds, memory, best, lower_bound))?;
        }
        self.is_cancelled(py)
    }
}

fn read(keywords: Option<&Keywords>) -> PyResult<(Options, Hooks)> {
    let (mut options, mut hooks) = (Options::default(), Hooks::default());
    let Options { optimal, best, limits, work_dir, insist, rounds, only, share, switches } =
        &mut options;
    for (name, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        match name.extract()? {
            "optimal" => *optimal = Some(metric_named(value.extract()?)?),
            "best" => *best = Some(metric_named(value.extract()?)?),
            // A limit too long for a `Duration` is no limit.
            "time_limit" => limits.time = Duration::try_from_secs_f64(value.extract()?).ok(),
            "memory_limit" => limits.memory = value.extract()?,
            "time_spent" => limits.time_spent = Duration::from_secs_f64(value.extract()?),
            "memory_held" => limits.memory_held = value.extract()?,
            "threads" => limits.threads = value.extract()?,
            "work_dir" => *work_dir = value.extract()?,
            "disk_limit" => limits.disk = value.extract()?,
            "progress" => hooks.progress = Some(value.unbind()),
            "cancel" => hooks.cancel = Some(value.unbind()),
            "insist" => *insist = value.extract()?,
            "rounds" => *rounds = value.extract()?,
            "method" => *only = Some(named(value.extract()?, &engine_names(), |name| name)?),
            "share" => *share = value.extract()?,
            "strategy" => {
                switches.strategy = Some(named(value.extract()?, &Strategy::ALL, Strategy::name)?);
            }
            "portable" => switches.portable = value.extract()?,
            "packed" => switches.packed = value.extract()?,
            "eager" => switches.eager = value.extract()?,
            other => return Err(PyTypeError::new_err(format!("there is no option {other:?}"))),
        }
    }
    if best.is_some() && (optimal.is_some() || work_dir.is_some()) {
        return Err(PyValueError::new_err("best cannot be combined with optimal or work_dir"));
    }
    Ok((options, hooks))
}

/// Does a job detached from the interpreter. What a signal or a hook raises cancels it.
pub fn watched<T: Send>(
    py: Python<'_>,
    keywords: Option<&Keywords>,
    job: impl FnOnce(Options, Watcher) -> T + Send,
) -> PyResult<T> {
    let (options, hooks) = read(keywords)?;
    let cancel = options.limits.cancel.clone();
    if hooks.is_cancelled(py)? {
        cancel.cancel();
    }
    let (raise, raised) = mpsc::channel();
    let watcher = move |now| {
        // A daemon thread cannot attach once Python is shutting down.
        let answer = Python::try_attach(|py| hooks.poll(py, now)).unwrap_or(Ok(true));
        if answer.map_err(|it| _ = raise.send(it)) != Ok(false) {
            cancel.cancel();
        }
    };
    let result = py.detach(|| job(options, Box::new(watcher)));
    raised.try_recv().map_or(Ok(result), Err)
}

/// The same, for a job that needs only limits.
pub fn budgeted<T: Send>(
    py: Python<'_>,
    keywords: Option<&Keywords>,
    job: impl FnOnce(&Budget) -> T + Send,
) -> PyResult<T> {
    watched(py, keywords, |options, watcher| job(&Budget::new(options.limits, Some(watcher))))
}

pub fn metric_named(name: &str) -> PyResult<Metric> {
    named(name, &Metric::ALL, Metric::name)
}

fn named<T: Copy>(name: &str, all: &[T], name_of: fn(T) -> &'static str) -> PyResult<T> {
    let unknown = || PyValueError::new_err(format!("there is no {name:?}"));
    all.iter().copied().find(|&item| name_of(item) == name).ok_or_else(unknown)
}
