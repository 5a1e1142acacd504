//! With two vocabularies: compares the graphs by their shape alone.
//!
//! A state's colour in round `k` sums up all that can happen from it within `k` actions: how many are possible at
//! each point, and where the goal holds. The theories behave alike if their starts have one colour in every round.

use super::{Comparison, Extent, TheoryPair, in_time};
use crate::check::draft::{Draft, Witness};
use crate::diagnostic::Code;
use crate::hash::{Set, hash_of};
use crate::logic::{Functor, Term};
use crate::planner::Graph;
use crate::proof::Claim;
use crate::search::Budget;
use crate::stop::Stop;
use crate::text::{counted, listed};

/// The most states and actions that are visited, over all rounds.
const MOST_WORK: usize = 150_000_000;
/// Further rounds help to tell which action has no counterpart.
const ROUNDS_BEYOND: usize = 3;

/// The colours of the states, indexed by round, theory and node. Only the latest round needs all the bits.
#[derive(Clone)]
struct Colours {
    rounds: Vec<[Vec<u32>; 2]>,
    latest: [Vec<u64>; 2],
}

type Edge = (Term, usize);

impl TheoryPair<'_> {
    pub(super) fn up_to_renaming(&self, budget: &Budget) -> Result<Comparison, Stop> {
        let graphs = [&self.ours.graph, &self.theirs.graph];
        let is_whole = self.ours.is_exhaustive() && self.theirs.is_exhaustive();
        let horizon =
            graphs.map(|it| it.nodes.get(it.explored).map_or(usize::MAX, |_| it.way_to(it.explored).len()));
        let size: usize = graphs.iter().flat_map(|graph| &graph.nodes).map(|node| 1 + node.edges.len()).sum();
        if graphs.iter().any(|graph| graph.nodes.is_empty()) {
            return Ok(Comparison::agrees(is_whole, Extent::Shape));
        }
        let latest = graphs.map(|graph| {
            graph.nodes.iter().map(|node| u64::from(self.compares_goals && node.is_goal)).collect()
        });
        let first = Colours { rounds: Vec::new(), latest };
        let mut colours = first.clone();
        let mut kinds = 0;
        for round in 0..=horizon[0].min(horizon[1]).min(MOST_WORK / size) {
            if colours.latest[0][0] != colours.latest[1][0] {
                // Only the story needs the earlier rounds, so they are worked out again.
                colours = first;
                (0..=round + ROUNDS_BEYOND).for_each(|_| colours.refine(graphs));
                return Ok(Comparison::Differs(vec![self.tell(&colours, round)]));
            }
            let distinct = colours.latest.iter().flatten().collect::<Set<_>>().len();
            if is_whole && std::mem::replace(&mut kinds, distinct) == distinct {
                return Ok(Comparison::agrees(is_whole, Extent::Shape));
            }
            in_time(budget)?;
            colours.refine(graphs);
            colours.rounds.clear();
        }
        Ok(Comparison::Agrees(Extent::Part))
    }

    /// Follows actions that look most alike, yet differ within the rounds that are left.
    fn tell(&self, colours: &Colours, first_round: usize) -> Draft {
        let mut nodes = [0, 0];
        let mut our_way = Vec::new();
        let mut their_way = Vec::new();
        for round in (0..first_round).rev() {
            let (pairs, unpaired) = self.pair_up(colours, nodes);
            let differs = |[one, other]: &&[Edge; 2]| colours.likeness(one.1, other.1) <= round;
            match pairs.iter().find(differs) {
                Some(&[one, other]) if unpaired.iter().all(Vec::is_empty) => {
                    our_way.push(one.0);
                    their_way.push(self.theirs.show(other.0));
                    nodes = [one.1, other.1];
                }
                _ => break,
            }
        }
        let (here, there) = (&self.ours.graph.nodes[nodes[0]], &self.theirs.graph.nodes[nodes[1]]);
        let when = self.when(&our_way);
        let [extra, missing] = self.pair_up(colours, nodes).1;
        let choice = counted(changes(&self.ours.graph, nodes[0]).count(), "action");
        let theirs = changes(&self.theirs.graph, nodes[1]).count();
        let counts = format!("{when}, there is a choice of {choice}, but of {theirs} in the reference");
        let mut reference_reason = None;
        let (span, message, claim) = if self.compares_goals && here.is_goal != there.is_goal {
            let truth = if here.is_goal { "holds" } else { "is false" };
            let message = format!("{when}, the goal {truth}, unlike in the reference");
            (self.theory.first_span(Functor::GOAL), message, Some(Claim::Goal))
        } else if let Some(&(action, _)) = extra.first() {
            let names: Vec<String> = extra.iter().map(|edge| self.ours.show(edge.0)).collect();
            let message = format!("{counts}, which seems to have nothing like {}", listed(&names));
            let claim = Claim::Poss(self.theory.terms.show_functor(self.theory.functor(action)));
            (self.theory.precondition_span(action), message, Some(claim))
        } else {
            let names: Vec<String> = missing.iter().map(|edge| self.theirs.show(edge.0)).collect();
            reference_reason = Some(format!("; nothing here seems to match its {}", listed(&names)));
            (self.theory.first_span(Functor::POSS), counts, None)
        };
        let advice = match &their_way.join(", ")[..] {
            "" => "the theories use other names, so only their shapes are compared".into(),
            way => format!("the cause may be an effect on the way; in the reference's names that is {way}"),
        };
        let witness = Witness { states: vec![("", here.atoms.clone())], ..Witness::undrawn(our_way) };
        Draft {
            claim,
            reference_reason,
            ..Draft::error(Code::BehaviourDiffers, span, message).advise(advice).shown_by(witness)
        }
    }

    /// Pairs the actions of two states, the most alike first, and gives those that are left over on each side.
    fn pair_up(&self, colours: &Colours, nodes: [usize; 2]) -> (Vec<[Edge; 2]>, [Vec<Edge>; 2]) {
        const MOST_CHOICES: usize = 300;
        let mut ours = Vec::from_iter(changes(&self.ours.graph, nodes[0]));
        let mut theirs = Vec::from_iter(changes(&self.theirs.graph, nodes[1]));
        let terms = self.ours.reasoner.terms();
        let mut pairs = Vec::new();
        let score = |one: Edge, other: Edge| {
            let other_action = self.imported[&other.0];
            let shared =
                terms.arguments(one.0).iter().filter(|it| terms.arguments(other_action).contains(it)).count();
            let is_namesake =
                terms.functor(one.0).map(|it| it.0) == terms.functor(other_action).map(|it| it.0);
            (colours.likeness(one.1, other.1), shared + usize::from(is_namesake))
        };
        while !ours.is_empty() && !theirs.is_empty() {
            let rows = if ours.len() > MOST_CHOICES { 1 } else { ours.len() };
            let choices =
                (0..rows).flat_map(|one| (0..theirs.len().min(MOST_CHOICES)).map(move |other| (one, other)));
            let (one, other) =
                choices.rev().max_by_key(|&(one, other)| score(ours[one], theirs[other])).unwrap_or_default();
            pairs.push([ours.swap_remove(one), theirs.swap_remove(other)]);
        }
        (pairs, [ours, theirs])
    }
}

/// The edges from a node, without those of actions that change nothing.
fn changes(graph: &Graph, node: usize) -> impl Iterator<Item = Edge> {
    graph.nodes[node].edges.iter().copied().filter(move |edge| edge.1 != node)
}

impl Colours {
    fn refine(&mut self, graphs: [&Graph; 2]) {
        self.rounds.push([0, 1].map(|side| self.latest[side].iter().map(|&colour| colour as u32).collect()));
        self.latest = [0, 1].map(|side| {
            let old = &self.latest[side];
            let sum = |node: usize| {
                changes(graphs[side], node)
                    .fold(0, |sum: u64, edge| sum.wrapping_add(hash_of((1, old[edge.1]))))
            };
            old.iter().enumerate().map(|(node, own)| hash_of((own, sum(node)))).collect()
        });
    }

    /// The first round in which one of our nodes and one of theirs differ.
    fn likeness(&self, ours: usize, theirs: usize) -> usize {
        self.rounds.partition_point(|round| round[0][ours] == round[1][theirs])
    }
}
