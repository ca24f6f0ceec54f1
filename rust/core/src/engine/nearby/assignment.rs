//! The assignment problem, by the Hungarian method: shortest augmenting paths under potentials.

use crate::runtime::{Halt, Work};

const NONE: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Column {
    row: usize,
    potential: i32,
    /// In the search for a path: the column's distance, the one before it, and whether that is final.
    distance: i32,
    before: usize,
    is_reached: bool,
}

/// It keeps its tables, since a search solves one small problem after another.
#[derive(Default)]
pub struct Assignment {
    columns: Vec<Column>,
}

impl Assignment {
    /// Gives each row a column of its own, at the least total cost. There must be enough columns.
    pub fn solve(
        &mut self,
        [rows, columns]: [usize; 2],
        cost: impl Fn(usize, usize) -> i32,
        work: &mut Work,
    ) -> Result<impl Iterator<Item = (usize, usize)>, Halt> {
        let free = Column { row: NONE, potential: 0, distance: 0, before: NONE, is_reached: false };
        self.columns.clear();
        self.columns.resize(columns, free);
        for row in 0..rows {
            self.add(row, &cost, work)?;
        }
        let pairs = self.columns.iter().enumerate().map(|(index, column)| (column.row, index));
        Ok(pairs.filter(|&(row, _)| row != NONE))
    }

    fn add(
        &mut self,
        new_row: usize,
        cost: impl Fn(usize, usize) -> i32,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let columns = &mut self.columns[..];
        columns.iter_mut().for_each(|it| (it.distance, it.is_reached) = (i32::MAX, false));
        let (mut row, mut last, mut offset) = (new_row, NONE, 0);
        while row != NONE {
            work.spend(1 + columns.len() / 2)?;
            // Of equally near columns, a free one ends the search.
            let mut nearest = (i32::MAX, true, NONE);
            for (index, column) in columns.iter_mut().enumerate().filter(|it| !it.1.is_reached) {
                let distance = offset + cost(row, index) - column.potential;
                if distance < column.distance {
                    (column.distance, column.before) = (distance, last);
                }
                nearest = nearest.min((column.distance, column.row != NONE, index));
            }
            last = nearest.2;
            let column = &mut columns[last];
            (column.is_reached, row) = (true, column.row);
            if row != NONE {
                offset = column.distance - cost(row, last) + column.potential;
            }
        }
        let length = columns[last].distance;
        for column in columns.iter_mut().filter(|it| it.is_reached) {
            column.potential += column.distance - length;
        }
        while last != NONE {
            let before = columns[last].before;
            columns[last].row = columns.get(before).map_or(new_row, |it| it.row);
            last = before;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{Budget, Limits, UNBOUNDED};

    fn least(costs: &[Vec<i32>], taken: u32) -> i32 {
        let Some((row, rest)) = costs.split_first() else { return 0 };
        let free = (0..row.len()).filter(|it| taken >> it & 1 == 0);
        free.map(|it| row[it] + least(rest, taken | 1 << it)).min().unwrap()
    }

    #[test]
    fn it_is_as_cheap_as_the_best_of_all_assignments() {
        let (budget, mut random) =
            (Budget::new(Limits::default(), None), fastrand::Rng::with_seed(1));
        let (mut assignment, mut work) = (Assignment::default(), Work::new(&budget, UNBOUNDED));
        for _ in 0..500 {
            let rows = random.usize(..6);
            let columns = rows + random.usize(..3);
            let row = |_| (0..columns).map(|_| random.i32(0..9)).collect();
            let costs: Vec<Vec<i32>> = (0..rows).map(row).collect();
            let cost = |row: usize, column: usize| costs[row][column];
            let mut pairs: Vec<_> =
                assignment.solve([rows, columns], cost, &mut work).unwrap().collect();
            pairs.sort_unstable();
            assert!(pairs.iter().map(|it| it.0).eq(0..rows));
            assert_eq!(pairs.iter().map(|it| cost(it.0, it.1)).sum::<i32>(), least(&costs, 0));
        }
    }
}
