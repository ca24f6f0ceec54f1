//! The number of positions at each distance, however the layers are made and wherever they lie.

use super::graph::PositionGraph;
use crate::algorithms::{Fixed, Width};
use crate::frontier::{Context, FilterForm, Frontier, Pool};
use crate::model::testing::{CLASSIC, drawn};
use crate::model::{Metric, Puzzle};
use crate::runtime::{Budget, Folder, Limits, UNBOUNDED, Work};
use crate::space::{self, Space, SpaceOptions};
use crate::{Options, Switches, Verdict, solve};

/// Counted by a plain search over sets of cells, which shares nothing with the engine.
const CLASSIC_LAYERS: &[usize] = &[
    1, 8, 10, 15, 18, 18, 23, 28, 42, 42, 50, 44, 50, 46, 52, 43, 59, 62, 70, 64, 74, 48, 64, 81,
    91, 113, 156, 197, 187, 240, 295, 373, 456, 487, 551, 650, 717, 774, 906, 946, 1038, 1084,
    1042, 890, 804, 739, 667, 595, 517, 420, 340, 258, 178, 153, 151, 170, 174, 162, 140, 164, 160,
    172, 196, 240, 278, 274, 298, 329, 348, 381, 408, 383, 412, 371, 305, 277, 261, 260, 242, 201,
    159, 130, 103, 94, 96, 86, 75, 58, 49, 56, 68, 78, 72, 66, 52, 68, 60, 42, 30, 26, 26, 24, 28,
    34, 26, 22, 28, 36, 44, 64, 58, 50, 58, 82, 84, 56, 28, 14, 12, 12, 16, 20, 16, 8, 8, 0,
];
const PANDEMONIUM_LAYERS: &[usize] = &[
    1, 1, 1, 6, 21, 39, 51, 67, 80, 106, 149, 218, 303, 406, 580, 757, 988, 1295, 1676, 2195, 2783,
    3503, 4477, 5607, 7007, 8609, 10749, 13542, 16766, 20477, 24325, 28549, 33517, 38985, 45404,
    52073, 60240, 69283, 79605, 90506, 101169, 113235,
];

/// The sizes of the first layers in moves, with mirror images counted apart. Keys on disk are
/// packed, and the others are incremental, with marks.
fn layers(puzzle: &Puzzle, count: usize, limits: Limits, on_disk: bool, eager: bool) -> Vec<usize> {
    let quickest_for = (!on_disk).then_some(Metric::Moves);
    let options = SpaceOptions { canonical: true, portable: false, quickest_for };
    let space = &*space::for_puzzle(puzzle, options);
    let marks = space.operator_bits();
    assert_eq!(marks == 0, on_disk);
    match space.key_words() {
        1 => count_layers(puzzle, space, Fixed::<1> { marks }, count, limits, eager),
        _ => count_layers(puzzle, space, Fixed::<2> { marks }, count, limits, eager),
    }
}

fn count_layers(
    puzzle: &Puzzle,
    space: &dyn Space,
    width: impl Width,
    count: usize,
    limits: Limits,
    eager: bool,
) -> Vec<usize> {
    let (budget, metric, on_disk) = (Budget::new(limits, None), Metric::Moves, width.marks() == 0);
    let scratch = tempfile::tempdir().unwrap();
    let folder = on_disk.then(|| Folder::open(scratch.path(), None, puzzle, metric).unwrap().0);
    let (pool, work, folder) =
        (Pool::new(width.words(), &budget), Work::new(&budget, UNBOUNDED), folder.as_ref());
    let filter = FilterForm::Fingerprints;
    let context = Context { pool: &pool, budget: &budget, work: &work, folder, filter, eager };
    let graph = PositionGraph { space, metric, seeks_goals: false, bound: None };
    let mut frontier =
        Frontier::new(context, &graph, width, &space.canonical_key(puzzle.start())).unwrap();
    let with_image = |key: &[u64]| {
        let pieces = space.pieces(key);
        if space.mirrored_key(&pieces).is_some_and(|it| it != space.key(&pieces)) { 2 } else { 1 }
    };
    let mut sizes = vec![0; count];
    for size in &mut sizes {
        frontier
            .visit(|keys| {
                *size += keys.chunks(width.words()).map(with_image).sum::<usize>();
                Ok(())
            })
            .unwrap();
        frontier.advance().unwrap();
    }
    assert_eq!(scratch.path().read_dir().unwrap().count() > 1, on_disk);
    sizes
}

#[test]
fn canonical_layers_of_the_classic_layout() {
    let puzzle = drawn(CLASSIC.0, CLASSIC.1);
    assert_eq!(CLASSIC_LAYERS.iter().sum::<usize>(), 25_955);
    for threads in [1, 2, 8] {
        let limits = Limits { threads: Some(threads), ..Limits::default() };
        for (on_disk, eager) in [(false, false), (false, true), (true, true)] {
            let sizes = layers(&puzzle, CLASSIC_LAYERS.len(), limits.clone(), on_disk, eager);
            assert_eq!(sizes, CLASSIC_LAYERS);
        }
    }
}

#[test]
fn wide_layers_of_pandemonium() {
    let start = "AABBCD/AAEECD/FGHIJK/LMMMNN/OOPQRR/SSPQ..";
    let puzzle = drawn(start, "....../....../....../....../....AA/....AA");
    for threads in [1, 2, 8] {
        for memory in [None, Some(3 << 20)] {
            let limits = Limits { threads: Some(threads), memory, ..Limits::default() };
            let sizes = layers(&puzzle, PANDEMONIUM_LAYERS.len(), limits, memory.is_some(), false);
            assert_eq!(sizes, PANDEMONIUM_LAYERS);
        }
    }
}

#[test]
fn the_classic_layout_has_one_best_solution_however_it_is_searched() {
    let puzzle = drawn(CLASSIC.0, CLASSIC.1);
    for (metric, expected) in [(Metric::Moves, (118, 81)), (Metric::Steps, (116, 88))] {
        let run = |portable, eager, threads| {
            let limits = Limits { threads: Some(threads), ..Limits::default() };
            let options = Options {
                optimal: Some(metric),
                limits,
                switches: Switches { portable, eager, strategy: None, packed: portable },
                ..Options::default()
            };
            match solve(&puzzle, &options, None).unwrap().verdict {
                Verdict::Solved { slides, length, .. } => (slides, length),
                other => panic!("{other:?}"),
            }
        };
        let plain = run(false, false, 1);
        assert_eq!((plain.1.steps, plain.1.moves), expected);
        assert_eq!(plain, run(true, false, 1));
        assert_eq!(plain, run(false, true, 3));
    }
}

#[test]
fn many_seeds_are_one_layer_in_several_shards() {
    let puzzle = drawn(CLASSIC.0, CLASSIC.1);
    let (budget, metric) = (Budget::new(Limits::default(), None), Metric::Moves);
    let space = &*space::for_puzzle(&puzzle, SpaceOptions::default());
    let (pool, work) = (Pool::new(1, &budget), Work::new(&budget, UNBOUNDED));
    let (folder, filter, eager) = (None, FilterForm::Bloom, false);
    let context = Context { pool: &pool, budget: &budget, work: &work, folder, filter, eager };
    let graph = PositionGraph { space, metric, seeks_goals: false, bound: None };
    let frontier =
        |seeds: &[u64]| Frontier::new(context, &graph, Fixed::<1>::default(), seeds).unwrap();
    let (mut from_start, mut seeds) = (frontier(&space.key(puzzle.start())), Vec::new());
    while from_start.depth < 70 {
        let visit = from_start.visit(|keys| {
            seeds.extend(keys);
            Ok(())
        });
        visit.unwrap();
        from_start.advance().unwrap();
    }
    assert!(seeds.len() > 16 << 10);
    let mut from_seeds = frontier(&seeds).archived().unwrap();
    for &size in &CLASSIC_LAYERS[70..] {
        from_seeds.advance().unwrap();
        assert_eq!(from_seeds.len(), size);
    }
    let mut admits = from_seeds.filter(0);
    assert!(seeds.iter().all(|&key| admits(&[key]).unwrap()));
}
