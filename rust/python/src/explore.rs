//! The binding of exploring and designing.

use std::fmt::Write;

use pyo3::exceptions::{PyIndexError, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slide_core::{DesignOptions, Point, Stencil, Stop, Unfinished};

use crate::options::{Keywords, budgeted, metric_named};
use crate::outcome::OrStop;
use crate::{Placed, Puzzle, packed};

const EDGES_AT_A_TIME: usize = 4096;

fn table_or_stop(result: Result<slide_core::DistanceTable, Unfinished>) -> OrStop<DistanceTable> {
    match result {
        Ok(table) => OrStop::Done(DistanceTable(table)),
        Err(Unfinished { stop, progress }) => OrStop::stop(stop, progress),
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
    ) -> PyResult<OrStop<Self>> {
        let metric = metric_named(metric)?;
        let job = |budget: &_| slide_core::DistanceTable::explore(&puzzle.0, metric, budget);
        budgeted(py, options, job).map(table_or_stop)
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
    ) -> PyResult<OrStop<Self>> {
        let (metric, design) =
            (metric_named(metric)?, DesignOptions { spare, rooms, keep_lanes, depth });
        let job =
            |budget: &_| slide_core::DistanceTable::design(&puzzle.0, &design, metric, budget);
        budgeted(py, options, job).map(table_or_stop)
    }

    #[staticmethod]
    #[pyo3(signature = (puzzle, metric, bytes, **options))]
    fn from_bytes(
        py: Python<'_>,
        puzzle: &Puzzle,
        metric: &str,
        bytes: &[u8],
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let metric = metric_named(metric)?;
        let job = |it: &_| slide_core::DistanceTable::from_bytes(&puzzle.0, metric, bytes, it);
        let cause = "the exploration is damaged, or from another version of Slide";
        let table = budgeted(py, options, job)?.map_err(no_memory)?;
        table.map(Self).ok_or_else(|| PyValueError::new_err(cause))
    }

    fn store(&self, py: Python<'_>, write: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.to_bytes().try_for_each(|part| {
            write.call1((PyBytes::new(py, &part),))?;
            py.check_signals()
        })
    }

    #[getter]
    fn stored_size(&self) -> usize {
        self.0.stored_size()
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

    fn best_moves<'py>(
        &self,
        py: Python<'py>,
        number: usize,
    ) -> PyResult<Vec<Bound<'py, PyBytes>>> {
        let moves = budgeted(py, None, |it| self.0.best_moves(number, it))?.map_err(no_memory)?;
        moves.into_iter().map(|slides| py.check_signals().map(|()| packed(py, slides))).collect()
    }

    fn places<'py>(&self, py: Python<'py>, numbers: Vec<usize>) -> PyResult<Bound<'py, PyBytes>> {
        self.require(&numbers)?;
        Ok(PyBytes::new(py, self.0.places(&numbers).as_flattened()))
    }

    fn painted<'py>(
        &self,
        py: Python<'py>,
        numbers: Vec<usize>,
        size: usize,
        floor: &[u8],
        marks: &[u8],
    ) -> PyResult<Bound<'py, PyBytes>> {
        self.require(&numbers)?;
        PyBytes::new_with(py, numbers.len() * floor.len(), |bytes| {
            self.0.paint(&numbers, &Stencil { size, floor, marks }, bytes);
            Ok(())
        })
    }

    fn count_moves(&self, py: Python<'_>, first: usize, end: usize) -> PyResult<u64> {
        let end = end.min(self.0.states());
        budgeted(py, None, |it| self.0.count_moves(first.min(end)..end, it))?.map_err(no_memory)
    }

    fn edges(&self, py: Python<'_>, first: usize) -> PyResult<(Vec<(u32, u32)>, usize)> {
        let (edges, next) = self.some_edges(py, first)?;
        Ok((edges.into_iter().map(Into::into).collect(), next))
    }

    fn edge_text<'py>(
        &self,
        py: Python<'py>,
        first: usize,
        before: &str,
        between: &str,
        after: &str,
    ) -> PyResult<(Bound<'py, PyBytes>, usize)> {
        let ((edges, next), mut text) = (self.some_edges(py, first)?, String::new());
        for [from, to] in edges {
            _ = write!(text, "{before}{from}{between}{to}{after}");
        }
        Ok((PyBytes::new(py, text.as_bytes()), next))
    }
}

impl DistanceTable {
    fn some_edges(&self, py: Python<'_>, first: usize) -> PyResult<(Vec<[u32; 2]>, usize)> {
        budgeted(py, None, |it| self.0.edges(first, EDGES_AT_A_TIME, it))?.map_err(no_memory)
    }

    fn require(&self, numbers: &[usize]) -> PyResult<()> {
        match numbers.iter().find(|&&number| number >= self.0.states()) {
            Some(number) => Err(PyIndexError::new_err(format!("there is no position {number}"))),
            None => Ok(()),
        }
    }
}

/// With no clock and no token, only memory stops a job without an exception of its own.
fn no_memory(_: Stop) -> PyErr {
    PyMemoryError::new_err("the system has no more memory to give")
}
