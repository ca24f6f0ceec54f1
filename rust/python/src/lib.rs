//! The Python binding. It converts values and watches for signals, and holds no rule of the puzzle.

mod callback;
mod explore;
mod numerals;
mod options;
mod outcome;
mod packs;
mod replay;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slide_core::{Failure, KindSpec, Length, Limits, Point, PuzzleSpec, Slide};

use self::options::{Keywords, budgeted, watched};
use self::outcome::{OrStop, Outcome};
use self::replay::Replay;

type KindTuple = (Vec<Point>, bool, bool, Option<String>, Vec<Point>);
type Placed = (usize, i32, i32);
type Lengths = (u64, u64, u64);

#[pyclass(frozen, module = "slide._core")]
struct Puzzle(slide_core::Puzzle);

#[pymethods]
impl Puzzle {
    #[new]
    #[pyo3(signature = (height, width, *, walls, kinds, start, goals, partial))]
    fn new(
        height: usize,
        width: usize,
        walls: Vec<Point>,
        kinds: Vec<KindTuple>,
        start: Vec<Placed>,
        goals: Vec<Vec<Placed>>,
        partial: bool,
    ) -> PyResult<Self> {
        let kind = |(cells, sideways, up_and_down, label, doors)| KindSpec {
            cells,
            sideways,
            up_and_down,
            label,
            doors,
        };
        let placed = |(kind, row, col)| (kind, (row, col));
        let spec = PuzzleSpec {
            height,
            width,
            walls,
            kinds: kinds.into_iter().map(kind).collect(),
            start: start.into_iter().map(placed).collect(),
            goals: goals.into_iter().map(|goal| goal.into_iter().map(placed).collect()).collect(),
            partial,
        };
        slide_core::Puzzle::new(spec).map(Self).map_err(|e| PyValueError::new_err(e.to_string()))
    }

    #[pyo3(signature = (**options))]
    fn search(&self, py: Python<'_>, options: Option<&Keywords>) -> PyResult<Outcome> {
        match watched(py, options, |options, it| slide_core::solve(&self.0, &options, Some(it)))? {
            Ok(outcome) => Outcome::new(py, outcome),
            Err(Failure::Folder(refusal)) => Ok(Outcome::refused(&refusal)),
            Err(bug) => Err(PyRuntimeError::new_err(bug.to_string())),
        }
    }

    #[pyo3(signature = (length, **options))]
    fn count_shortest(
        &self,
        py: Python<'_>,
        length: u32,
        options: Option<&Keywords>,
    ) -> PyResult<OrStop<usize>> {
        budgeted(py, options, |budget| match slide_core::count_shortest(&self.0, length, budget) {
            Some(Ok(count)) => OrStop::Done(count),
            ending => OrStop::stop(ending.and_then(Result::err), budget.progress()),
        })
    }

    fn replay(&self, parts: &Bound<'_, PyAny>, pause: &Bound<'_, PyAny>) -> PyResult<Replay> {
        replay::replay(&self.0, parts, pause)
    }

    #[pyo3(signature = (attempts, seed, **options))]
    fn scramble(
        &self,
        py: Python<'_>,
        attempts: u64,
        seed: u64,
        options: Option<&Keywords>,
    ) -> PyResult<Option<Vec<Point>>> {
        budgeted(py, options, |budget| slide_core::scramble(&self.0, attempts, seed, budget))
    }

    #[pyo3(signature = (attempts, seed, **options))]
    fn scramble_slides<'py>(
        &self,
        py: Python<'py>,
        attempts: u64,
        seed: u64,
        options: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let walk = |budget: &_| slide_core::scramble_slides(&self.0, attempts, seed, budget);
        Ok(budgeted(py, options, walk)?.map(|slides| packed(py, slides)))
    }

    #[pyo3(signature = (steps, **options))]
    fn without_loops<'py>(
        &self,
        py: Python<'py>,
        steps: &[u8],
        options: Option<&Keywords>,
    ) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let steps = Vec::from_iter(unpack(steps)?.iter().copied().map(Slide::from_bytes));
        let erase = |budget: &_| slide_core::without_loops(&self.0, &steps, budget);
        Ok(budgeted(py, options, erase)?.map(|slides| packed(py, slides)))
    }
}

/// One `row col to_row to_col` line for each slide.
#[pyfunction]
fn format_slides<'py>(py: Python<'py>, slides: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    let numerals: Vec<String> = (0..=u8::MAX).map(|number| format!("{number} ")).collect();
    let mut text = Vec::with_capacity(slides.len() * 4);
    for slide in unpack(slides)? {
        slide.iter().for_each(|&number| text.extend(numerals[usize::from(number)].as_bytes()));
        text.pop();
        text.push(b'\n');
    }
    Ok(PyBytes::new(py, &text))
}

/// Every straight slide that the puzzle's start allows.
#[pyfunction]
fn legal_slides<'py>(py: Python<'py>, puzzle: &Puzzle) -> Bound<'py, PyBytes> {
    packed(py, slide_core::legal_slides(&puzzle.0))
}

/// The bytes and the threads that a search may use if it is given no limits.
#[pyfunction]
fn default_limits() -> (usize, usize) {
    let budget = slide_core::Budget::new(Limits::default(), None);
    (budget.memory_limit(), budget.threads())
}

/// The bytes of this process that are in RAM.
#[pyfunction]
fn resident_bytes() -> usize {
    slide_core::resident_bytes()
}

/// How many more bytes this process can safely take, whatever limit it was given.
#[pyfunction]
fn spare_bytes() -> usize {
    slide_core::spare_bytes()
}

/// The names of the registered engines.
#[pyfunction]
fn engines() -> Vec<&'static str> {
    slide_core::engine_names()
}

fn packed(py: Python<'_>, slides: Vec<Slide>) -> Bound<'_, PyBytes> {
    PyBytes::new(py, Vec::from_iter(slides.into_iter().map(Slide::to_bytes)).as_flattened())
}

fn unpack(slides: &[u8]) -> PyResult<&[[u8; 4]]> {
    match slides.as_chunks() {
        (slides, []) => Ok(slides),
        _ => Err(PyValueError::new_err("a packed slide is four bytes")),
    }
}

fn lengths(length: Length) -> Lengths {
    (length.steps, length.straight, length.moves)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::explore::DistanceTable;
    #[pymodule_export]
    use super::numerals::{pack_lines, pack_lists};
    #[pymodule_export]
    use super::packs::PackMaker;
    #[pymodule_export]
    use super::{Outcome, Puzzle, Replay};
    #[pymodule_export]
    use super::{
        default_limits, engines, format_slides, legal_slides, resident_bytes, spare_bytes,
    };
}
