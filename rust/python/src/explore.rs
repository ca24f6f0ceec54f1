//! The binding of exploring and designing.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slide_core::{DesignOptions, Point, Progress, Stopped, Unfinished, Verdict};

use crate::options::{Keywords, budgeted, metric_named};
use crate::{Outcome, Placed, Puzzle, packed};

#[derive(IntoPyObject)]
enum TableOrStop {
    Table(DistanceTable),
    Stop(Outcome),
}

impl TableOrStop {
    fn new(py: Python<'_>, result: Result<slide_core::DistanceTable, Unfinished>) -> Self {
        match result {
            Ok(table) => Self::Table(DistanceTable(table)),
            Err(Unfinished { stop, progress: Progress { engine, states, elapsed, .. } }) => {
                let verdict = Verdict::Stopped(Stopped { stop, ..Stopped::default() });
                let outcome = slide_core::Outcome { verdict, engine, states, elapsed };
                Self::Stop(Outcome::new(py, outcome).expect("a stop has no slides to hand over"))
            }
        }
    }
}

#[pyclass(frozen, module = "slide._core")]
pub struct DistanceTable(slide_core::DistanceTable);

#[pymethods]
impl DistanceTable {
    #[staticmethod]
    #[pyo3(signature = (puzzle, metric, **options))]
    fn explore(
        py: Python<'_>,
        puzzle: &Puzzle,
        metric: &str,
        options: Option<&Keywords>,
    ) -> PyResult<TableOrStop> {
        let metric = metric_named(metric)?;
        let job = |budget: &_| slide_core::DistanceTable::explore(&puzzle.0, metric, budget);
        Ok(TableOrStop::new(py, budgeted(py, options, job)?))
    }

    #[staticmethod]
    #[pyo3(signature = (puzzle, metric, *, spare, rooms, keep_lanes, depth, **options))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn design(
        py: Python<'_>,
        puzzle: &Puzzle,
        metric: &str,
        spare: Vec<usize>,
        rooms: Vec<Point>,
        keep_lanes: bool,
        depth: Option<usize>,
        options: Option<&Keywords>,
    ) -> PyResult<TableOrStop> {
        let (metric, design) =
            (metric_named(metric)?, DesignOptions { spare, rooms, keep_lanes, depth });
        let job =
            |budget: &_| slide_core::DistanceTable::design(&puzzle.0, &design, metric, budget);
        Ok(TableOrStop::new(py, budgeted(py, options, job)?))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, puzzle: &Puzzle, metric: &str, bytes: &[u8]) -> PyResult<Self> {
        let metric = metric_named(metric)?;
        let table = py.detach(|| slide_core::DistanceTable::from_bytes(&puzzle.0, metric, bytes));
        let cause = "the exploration is damaged, too large, or from another version of Slide";
        table.map(Self).ok_or_else(|| PyValueError::new_err(cause))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    #[getter]
    fn states(&self) -> usize {
        self.0.states()
    }

    #[getter]
    fn layer_ends(&self) -> &[usize] {
        self.0.layer_ends()
    }

    fn find(&self, pieces: Vec<Placed>) -> Option<usize> {
        self.0.find(&Vec::from_iter(pieces.into_iter().map(|(like, row, col)| (like, (row, col)))))
    }

    fn distance(&self, number: usize) -> Option<usize> {
        self.0.distance(number)
    }

    fn best_moves<'py>(&self, py: Python<'py>, number: usize) -> Vec<Bound<'py, PyBytes>> {
        self.0.best_moves(number).into_iter().map(|slides| packed(py, slides)).collect()
    }

    fn places<'py>(&self, py: Python<'py>, numbers: Vec<usize>) -> PyResult<Bound<'py, PyBytes>> {
        if let Some(number) = numbers.iter().find(|&&number| number >= self.0.states()) {
            return Err(PyIndexError::new_err(format!("there is no position {number}")));
        }
        Ok(PyBytes::new(py, self.0.places(numbers.into_iter()).as_flattened()))
    }

    fn edges(&self, first: usize, end: usize) -> Vec<(usize, usize)> {
        let end = end.min(self.0.states());
        self.0.edges(first.min(end)..end)
    }
}
