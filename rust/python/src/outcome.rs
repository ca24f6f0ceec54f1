//! How a search ended, as data. Python words a stop and its advice.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slide_core::{Advice, Metric, Progress, Refusal, Slide, Stop, Stopped, Verdict};

use crate::{Lengths, lengths, packed};

#[pyclass(frozen, get_all, module = "slide._core")]
#[derive(Default)]
pub struct Outcome {
    status: &'static str,
    slides: Option<Py<PyBytes>>,
    length: Option<Lengths>,
    optimal: Option<&'static str>,
    reason: Option<String>,
    stop: Option<&'static str>,
    limit: Option<f64>,
    tried: Vec<&'static str>,
    min_length: Option<Lengths>,
    advice: Vec<&'static str>,
    engine: &'static str,
    states: u64,
    seconds: f64,
}

/// What a job other than a search gives.
#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "it is handed to Python at once")]
pub enum OrStop<T> {
    Done(T),
    Stop(Outcome),
}

impl<T> OrStop<T> {
    pub fn stop(stop: Option<Stop>, Progress { engine, states, elapsed, .. }: Progress) -> Self {
        let ending = Outcome::stopped(Stopped { stop, ..Stopped::default() });
        Self::Stop(Outcome { engine, states, seconds: elapsed.as_secs_f64(), ..ending })
    }
}

impl Outcome {
    pub fn refused(refusal: &Refusal) -> Self {
        Self { status: "refused", reason: Some(refusal.to_string()), ..Self::default() }
    }

    pub fn new(py: Python<'_>, outcome: slide_core::Outcome) -> PyResult<Self> {
        let slide_core::Outcome { verdict, min_length, cut_short, engine, states, elapsed } =
            outcome;
        let ending = match verdict {
            Verdict::Solved { slides, length, optimal } => Self {
                status: "solved",
                slides: Some(handed_over(py, slides)?.unbind()),
                length: Some(lengths(length)),
                optimal: optimal.map(Metric::name),
                ..cut_short
                    .map(|stop| Self::stopped(Stopped { stop: Some(stop), ..Stopped::default() }))
                    .unwrap_or_default()
            },
            Verdict::Unsolvable(reason) => Self {
                status: "unsolvable",
                reason: Some(reason.to_string()),
                advice: reason.advice().into_iter().map(advice_name).collect(),
                ..Self::default()
            },
            Verdict::Stopped(stopped) => Self::stopped(stopped),
        };
        let (min_length, seconds) = (min_length.map(lengths), elapsed.as_secs_f64());
        Ok(Self { min_length, engine, states, seconds, ..ending })
    }

    fn stopped(Stopped { stop, tried, advice }: Stopped) -> Self {
        let (stop, limit, reason) = match stop {
            None => ("undecided", None, None),
            Some(Stop::TimeLimit(limit)) => ("time_limit", Some(limit.as_secs_f64()), None),
            Some(Stop::MemoryLimit(limit)) => ("memory_limit", Some(limit as f64), None),
            Some(Stop::DiskLimit(limit)) => ("disk_limit", Some(limit as f64), None),
            Some(Stop::OutOfMemory) => ("out_of_memory", None, None),
            Some(Stop::DiskFault(std::io::ErrorKind::StorageFull)) => ("disk_full", None, None),
            Some(Stop::DiskFault(kind)) => ("disk_fault", None, Some(kind.to_string())),
            Some(Stop::Damaged(_)) => ("damaged", None, None),
            Some(Stop::Cancelled) => ("cancelled", None, None),
        };
        let (stop, advice) = (Some(stop), advice.into_iter().map(advice_name).collect());
        let status = "stopped";
        Self { status, stop, limit, reason, tried, advice, ..Self::default() }
    }
}

/// A solution may take gigabytes. So it moves a part at a time, heeds Ctrl-C, and is never held twice.
fn handed_over(py: Python<'_>, mut slides: Vec<Slide>) -> PyResult<Bound<'_, PyBytes>> {
    const PART: usize = 1 << 18;
    if slides.len() <= PART {
        return Ok(packed(py, slides));
    }
    let stream = py.import("io")?.call_method0("BytesIO")?;
    // A vector gives memory back only at its end.
    slides.reverse();
    while !slides.is_empty() {
        let part = slides.drain(slides.len().saturating_sub(PART)..).rev().collect();
        stream.call_method1("write", (packed(py, part),))?;
        slides.shrink_to_fit();
        py.check_signals()?;
    }
    Ok(stream.call_method0("getvalue")?.cast_into()?)
}

fn advice_name(advice: Advice) -> &'static str {
    match advice {
        Advice::PartialGoal => "partial_goal",
        Advice::WorkDir => "work_dir",
        Advice::MoreMemory => "more_memory",
        Advice::Resume => "resume",
        Advice::AnySolution => "any_solution",
    }
}
