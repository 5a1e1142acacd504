//! What a rulesheet owes beyond any theory: a player and a move at each turn, an end, and a score for each role there.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::draft::{Draft, Drafts, Story};
use super::explored::Explored;
use super::game::Game;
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

/// For the explored states, and again for random games, which reach the endings that those may not.
const MOST_EFFORT: u64 = 20_000_000;
const MOST_GAMES: usize = 200;
const LONGEST_GAME: usize = 1_000;

impl Game for Rulesheet {
    fn explore(&self, terms: &mut Terms, most_states: usize, budget: &Budget) -> Result<Graph, Stop> {
        explore_space(&mut self.space(terms)?, most_states, budget)
    }

    fn check_endings(&self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
        check(&self.sheet, explored, drafts)
    }
}

fn check(sheet: &Sheet, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
    let mut referee = Referee { sheet, explored, drafts };
    let ended =
        referee.explored_states().and_then(|()| referee.random_games()).and_then(|()| referee.declarations());
    referee.cycles();
    ended
}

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
        let (last_effort, mut rng) =
            (self.explored.reasoner.effort() + MOST_EFFORT, fastrand::Rng::with_seed(0));
        for _ in 0..if self.explored.graph.is_complete() { 0 } else { MOST_GAMES } {
            let (mut state, mut way) = (self.explored.start.clone(), Vec::new());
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
            found.extend(match roles.len() {
                0 if sheet.roles.len() > 1 => {
                    let message = "a move is due, but no role is in control".into();
                    Some(
                        Draft::error(Code::NoControl, span(CONTROL), message)
                            .advise("have init and every move add control(Role)"),
                    )
                }
                0 | 1 => None,
                _ => {
                    let message = format!("{} are in control at once", shown(&roles, &judge));
                    Some(
                        Draft::error(Code::SharedControl, span(CONTROL), message)
                            .advise("have the move delete control of the one who made it"),
                    )
                }
            });
        } else if !judge.is_terminal()? {
            let message = "no move is legal, yet the game is not terminal".into();
            found.push(
                Draft::error(Code::Stuck, span(LEGAL), message)
                    .advise("end the game there, or allow a move that passes"),
            );
        } else {
            for &role in &sheet.roles {
                let values = judge.goal_values(role)?;
                let (role, all) = (shown(&[role], &judge), shown(&values, &judge));
                found.extend(match values[..] {
                    [] => Some(Draft::warning(
                        Code::NoScore,
                        span(SCORE),
                        format!("a game ends without a goal value for {role}, which counts as 0"),
                    )),
                    [first, ..] if score(first, judge.reasoner.terms()).is_none() => Some(Draft::error(
                        Code::BadScore,
                        span(SCORE),
                        format!("{role} scores {all}, but a score is a number from 0 to 100"),
                    )),
                    [_] => None,
                    _ => Some(Draft::warning(
                        Code::SeveralScores,
                        span(SCORE),
                        format!("a game ends with the goal values {all} for {role}; the first counts"),
                    )),
                });
            }
        }
        Ok(found)
    }

    /// Play never consults `base` and `action` here, but other programs trust them.
    fn declarations(&mut self) -> Result<(), Stop> {
        for (name, is_about_facts) in [("base", true), ("action", false)] {
            let Explored { reasoner, graph, start, .. } = &mut *self.explored;
            let relation = Functor(reasoner.theory.terms.symbol(name), 1);
            let Some(view) =
                self.sheet.views_of(relation).next().filter(|_| !self.sheet.situated.contains(&relation))
            else {
                continue;
            };
            let declared: Set<Term> =
                reasoner.solutions(relation.0, &[None], start)?.into_iter().map(|it| it[0]).collect();
            let missing = graph.explored().iter().enumerate().find_map(|(number, node)| {
                let met = if is_about_facts {
                    node.atoms.clone()
                } else {
                    node.edges.iter().map(|edge| edge.0).collect()
                };
                let is_own = |term: &Term| {
                    reasoner
                        .terms()
                        .functor(*term)
                        .is_some_and(|it| !is_about_facts || self.sheet.fluents.contains(&it))
                };
                Some((number, met.into_iter().filter(is_own).find(|term| !declared.contains(term))?))
            });
            if let Some((node, term)) = missing {
                let message =
                    format!("{name} does not list {}, which play comes to", reasoner.terms().show(term));
                let (code, way) = (
                    if is_about_facts { Code::UnlistedFact } else { Code::UnlistedMove },
                    graph.actions_to(node),
                );
                self.report(
                    Draft::note(code, view.span, message)
                        .advise("it makes no difference here, but other players rely on that list"),
                    |_| way,
                );
            }
        }
        Ok(())
    }

    fn cycles(&mut self) {
        let graph = &self.explored.graph;
        let edges = graph
            .explored()
            .iter()
            .zip(0..)
            .flat_map(|(node, from)| node.edges.iter().map(move |edge| (from, edge.1 as u32)));
        let moves = DiGraph::<(), ()>::from_edges(edges);
        let cycles = kosaraju_scc(&moves)
            .into_iter()
            .filter(|part| part.len() > 1 || moves.contains_edge(part[0], part[0]));
        if let Some(node) = cycles.flatten().min() {
            let message = "play can come back to a state, so a game need never end".into();
            let span = self.sheet.views_of(TERMINAL).find_map(|view| view.span);
            let draft = Draft::warning(Code::Endless, span, message)
                .advise("count the steps, and end the game at a last one");
            self.report(draft, |graph| graph.actions_to(node.index()));
        }
    }

    /// The first of a kind has the shortest trace.
    fn report(&mut self, draft: Draft, way: impl FnOnce(&Graph) -> Vec<Term>) {
        if !self.drafts.all.iter().any(|other| other.code() == draft.code()) {
            self.drafts.add(draft.shown_by(Story::undrawn(way(&self.explored.graph))));
        }
    }
}
