//! What a rulesheet must have beyond any theory: a player and a move at each turn, an end, and a score for each role there.

use petgraph::graph::DiGraph;

use super::cycles::cyclic_components;
use super::draft::{Draft, Drafts, Witness};
use super::explored::{Explored, transitions};
use super::game::CheckedGame;
use crate::diagnostic::Code;
use crate::games::{Judge, Rulesheet, score};
use crate::hash::Set;
use crate::kb::State;
use crate::logic::{Functor, Term, Terms};
use crate::planner::{Graph, explore_space};
use crate::search::Budget;
use crate::stop::Stop;
use crate::syntax::rulesheet::{CONTROL, LEGAL, SCORE, Sheet, TERMINAL};
use crate::text::listed;

/// The effort that is allowed for the explored states, and again for random games, which reach the endings that those may not.
const MOST_EFFORT: u64 = 20_000_000;
const MOST_GAMES: usize = 200;
const LONGEST_GAME: usize = 1_000;

impl CheckedGame for Rulesheet {
    fn explore(&self, terms: &mut Terms, most_states: usize, budget: &Budget) -> Result<Graph, Stop> {
        explore_space(&mut self.space(terms)?, most_states, budget)
    }

    fn check_endings(&self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
        let mut referee = Referee { sheet: &self.sheet, explored, drafts };
        let ended = referee.explored_states().and_then(|()| referee.random_games());
        let ended = ended.and_then(|()| referee.declarations());
        referee.cycles();
        ended
    }
}

/// Inspects the states of a game for what its rules leave undefined.
struct Referee<'a> {
    sheet: &'a Sheet,
    explored: &'a mut Explored,
    drafts: &'a mut Drafts,
}

impl Referee<'_> {
    fn explored_states(&mut self) -> Result<(), Stop> {
        let last_effort = self.explored.reasoner.effort() + MOST_EFFORT;
        for node in 0..self.explored.graph.explored {
            if self.explored.reasoner.effort() > last_effort {
                break;
            }
            let state = self.explored.state(node)?;
            for draft in self.inspect(&state, !self.explored.graph.nodes[node].edges.is_empty())? {
                self.report(draft, |graph| graph.actions_to(node));
            }
        }
        Ok(())
    }

    fn random_games(&mut self) -> Result<(), Stop> {
        if self.explored.graph.is_complete() {
            return Ok(());
        }
        let last_effort = self.explored.reasoner.effort() + MOST_EFFORT;
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..MOST_GAMES {
            let mut state = self.explored.start.clone();
            let mut way = Vec::new();
            while self.explored.reasoner.effort() < last_effort && way.len() < LONGEST_GAME {
                let moves = self.explored.reasoner.possible_actions(&state)?;
                for draft in self.inspect(&state, !moves.is_empty())? {
                    self.report(draft, |_| way.clone());
                }
                let Some(&action) = rng.choice(&moves) else { break };
                self.explored.reasoner.progress(&mut state, action)?;
                way.push(action);
            }
        }
        Ok(())
    }

    fn inspect(&mut self, state: &State, has_moves: bool) -> Result<Vec<Draft>, Stop> {
        let sheet = self.sheet;
        let mut judge = Judge { reasoner: &mut self.explored.reasoner, sheet, state };
        let span = |relation: Functor| sheet.views_of(relation).find_map(|view| view.span);
        let shown = |values: &[Term], judge: &Judge| {
            listed(&values.iter().map(|&value| judge.reasoner.terms().show(value)).collect::<Vec<String>>())
        };
        let mut found = Vec::new();
        if has_moves {
            let mut roles = judge.in_control()?;
            roles.retain(|role| sheet.roles.contains(role));
            if roles.is_empty() && sheet.roles.len() > 1 {
                let message = "a move is due, but no role is in control";
                let advice = "have init and every move add control(Role)";
                found.push(Draft::error(Code::NoControl, span(CONTROL), message).advise(advice));
            } else if roles.len() > 1 {
                let message = format!("{} are in control at once", shown(&roles, &judge));
                let advice = "have the move delete control of the one who made it";
                found.push(Draft::error(Code::SharedControl, span(CONTROL), message).advise(advice));
            }
        } else if !judge.is_terminal()? {
            let message = "no move is legal, yet the game is not terminal";
            let advice = "end the game there, or allow a move that passes";
            found.push(Draft::error(Code::Stuck, span(LEGAL), message).advise(advice));
        } else {
            for &role in &sheet.roles {
                let values = judge.goal_values(role)?;
                let role = shown(&[role], &judge);
                let all = shown(&values, &judge);
                if values.is_empty() {
                    let message = format!("a game ends without a goal value for {role}, which counts as 0");
                    found.push(Draft::warning(Code::NoScore, span(SCORE), message));
                } else if score(values[0], judge.reasoner.terms()).is_none() {
                    let message = format!("{role} scores {all}, but a score is a number from 0 to 100");
                    found.push(Draft::error(Code::BadScore, span(SCORE), message));
                } else if values.len() > 1 {
                    let message =
                        format!("a game ends with the goal values {all} for {role}; the first counts");
                    found.push(Draft::warning(Code::SeveralScores, span(SCORE), message));
                }
            }
        }
        Ok(found)
    }

    /// Play never consults `base` and `action` here, but other programs trust them.
    fn declarations(&mut self) -> Result<(), Stop> {
        for (name, code) in [("base", Code::UnlistedFact), ("action", Code::UnlistedMove)] {
            let is_about_facts = code == Code::UnlistedFact;
            let Explored { reasoner, graph, start, .. } = &mut *self.explored;
            let relation = Functor(reasoner.theory.terms.symbol(name), 1);
            let Some(view) = self.sheet.views_of(relation).next() else { continue };
            if self.sheet.situated.contains(&relation) {
                continue;
            }
            let declared: Set<Term> =
                reasoner.solutions(relation.0, &[None], start)?.into_iter().map(|it| it[0]).collect();
            let terms = reasoner.terms();
            let is_own = |functor: Functor| !is_about_facts || self.sheet.fluents.contains(&functor);
            let is_missing =
                |term: &Term| terms.functor(*term).is_some_and(is_own) && !declared.contains(term);
            let missing = graph.explored().iter().enumerate().find_map(|(number, node)| {
                let term = match is_about_facts {
                    true => node.atoms.iter().copied().find(is_missing),
                    false => node.edges.iter().map(|edge| edge.0).find(is_missing),
                };
                Some((number, term?))
            });
            if let Some((node, term)) = missing {
                let message = format!("{name} does not list {}, which play comes to", terms.show(term));
                let advice = "it makes no difference here, but other players rely on that list";
                let draft = Draft::note(code, view.span, message).advise(advice);
                self.report(draft, |graph| graph.actions_to(node));
            }
        }
        Ok(())
    }

    fn cycles(&mut self) {
        let edges = transitions(&self.explored.graph).map(|(from, (_, to))| (from as u32, to as u32));
        let moves = DiGraph::<(), ()>::from_edges(edges);
        if let Some(node) = cyclic_components(&moves).flatten().min() {
            let message = "play can come back to a state, so a game need never end";
            let span = self.sheet.views_of(TERMINAL).find_map(|view| view.span);
            let draft = Draft::warning(Code::Endless, span, message)
                .advise("count the steps, and end the game at a last one");
            self.report(draft, |graph| graph.actions_to(node.index()));
        }
    }

    /// Keeps only the first finding of each code, since that has the shortest trace.
    fn report(&mut self, draft: Draft, way: impl FnOnce(&Graph) -> Vec<Term>) {
        if !self.drafts.all.iter().any(|other| other.code() == draft.code()) {
            self.drafts.add(draft.shown_by(Witness::undrawn(way(&self.explored.graph))));
        }
    }
}
