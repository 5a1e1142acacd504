//! A level's result as a line of JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Printout;
use crate::print::by_player;
use crate::sokoban::Metric;
use crate::tasks::{GameAnalysis, Plan};

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    optimal: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pushes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lurd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_lurd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    #[serde(flatten)]
    game: Option<Game<'a>>,
    expanded: u64,
    stored: usize,
    search_bytes: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct Game<'a> {
    /// Who moves first.
    player: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u8>,
    proven: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<BTreeMap<&'a str, u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_action: Option<&'a str>,
}

impl<'a> Game<'a> {
    fn of(analysis: &'a GameAnalysis) -> Self {
        Self {
            player: &analysis.first,
            score: analysis.score,
            value: analysis.score.filter(|_| analysis.is_proven),
            proven: analysis.is_proven,
            scores: analysis.scores.as_deref().map(by_player),
            best_action: analysis.advice.as_ref().map(|advice| &advice.0[..]),
        }
    }
}

impl Printout<'_> {
    pub fn row(&self) -> impl Serialize {
        let &Self { puzzle, solution, status, .. } = self;
        let plan = solution.plan();
        Row {
            file: puzzle.file(),
            level: puzzle.number(),
            title: puzzle.title(),
            status: status.name,
            reason: status.reason.as_deref(),
            optimal: plan.and_then(Plan::optimal).map(Metric::name),
            moves: plan.map(Plan::moves),
            pushes: plan.and_then(Plan::pushes),
            cost: plan.and_then(Plan::cost),
            lurd: plan.and_then(Plan::lurd),
            actions: plan.filter(|plan| puzzle.entry().is_none() || plan.steps.is_none()).map(Plan::actions),
            best_lurd: solution.best.as_ref().and_then(Plan::lurd),
            lower_bound: solution.lower_bound,
            skipped: solution.was_saved,
            game: solution.game.as_ref().filter(|analysis| analysis.players > 0).map(Game::of),
            expanded: solution.expanded,
            stored: solution.search.stored,
            search_bytes: solution.search.bytes,
            seconds: solution.elapsed.as_micros() as f64 / 1e6,
        }
    }
}
