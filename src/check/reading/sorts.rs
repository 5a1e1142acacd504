//! Arguments of the wrong kind.
//!
//! Theories declare no types, so values count as one sort if they ever stand in the same position of a fact,
//! a fluent or an action.

use petgraph::unionfind::UnionFind;

use super::is_misspelling;
use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::{Code, Span};
use crate::hash::{Map, Set};
use crate::logic::{Formula, Functor, Node, Symbol, Term};
use crate::planner::Graph;
use crate::theory::{ActionTheory, Axiom, Branch};
use crate::watch;

/// The sorts that values have by their form.
const INTEGERS: usize = 0;
const LISTS: usize = 1;

/// A predicate or an action, and one of its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    functor: Functor,
    is_action: bool,
    index: usize,
}

/// Which values are of one sort, and which sort each position takes.
pub struct Sorts {
    /// The first value seen in each position.
    examples: Map<Position, Term>,
    numbers: Map<Term, usize>,
    classes: UnionFind<usize>,
}

/// An argument where it stands in a clause.
struct Use {
    argument: Term,
    position: Position,
    goal: Term,
    span: Option<Span>,
    sort: usize,
}

pub fn check(theory: &ActionTheory, sorts: &Sorts, drafts: &mut Drafts) {
    let mut mentions = Map::<Term, usize>::default();
    for axiom in &theory.axioms {
        let mut count = |atom: Term| {
            theory.terms.walk(atom, |term| {
                *mentions.entry(term).or_default() += 1;
                !theory.terms.is_ground(term)
            })
        };
        count(axiom.clause.head);
        axiom.clause.each_goal(|goal, _| count(goal));
    }
    for axiom in theory.axioms.iter().filter(|axiom| theory.used().contains(&axiom.functor)) {
        let mut mistakes = axiom.branches().iter().filter_map(|branch| {
            let uses = sorts.uses(theory, axiom, branch);
            uses.iter().take(200).find_map(|it| {
                sorts.clash(theory, axiom, it, &uses).or_else(|| sorts.typo(theory, it, &mentions))
            })
        });
        if drafts.wants(Code::WrongSort)
            && let Some(draft) = mistakes.next()
        {
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
    }
}

impl Sorts {
    pub fn of(theory: &ActionTheory, graph: &Graph) -> Self {
        let mut sorts =
            Self { examples: Map::default(), numbers: Map::default(), classes: UnionFind::new(2) };
        let heads = theory.predicates().flat_map(|predicate| predicate.clauses()).map(|clause| clause.head);
        heads.for_each(|head| sorts.note(theory, head, theory.functor(head), false));
        let mut seen = Set::default();
        for node in &graph.nodes {
            watch::tick();
            for &atom in node.atoms.iter().filter(|&&atom| seen.insert((atom, false))) {
                sorts.note(theory, atom, theory.fluent_of(atom), false);
            }
            for &(action, _) in node.edges.iter().filter(|edge| seen.insert((edge.0, true))) {
                sorts.note(theory, action, theory.functor(action), true);
            }
        }
        // A rule may give a position values that no fact has.
        for axiom in theory.axioms.iter().filter(|axiom| !theory.is_fluent(axiom.functor)) {
            let arguments = theory.terms.arguments(axiom.clause.head).iter().enumerate();
            for (index, _) in arguments.filter(|(_, argument)| !theory.terms.is_ground(**argument)) {
                if !axiom.is_mirror() {
                    sorts.examples.remove(&Position { functor: axiom.functor, is_action: false, index });
                }
            }
        }
        sorts
    }

    fn note(&mut self, theory: &ActionTheory, term: Term, functor: Functor, is_action: bool) {
        watch::tick();
        let objects = functor.1 - usize::from(!is_action && theory.is_fluent(functor));
        for (index, &value) in theory.terms.arguments(term)[..objects].iter().enumerate() {
            if theory.terms.is_ground(value) {
                let example = *self.examples.entry(Position { functor, is_action, index }).or_insert(value);
                let [one, other] = [example, value].map(|value| match theory.terms.node(value) {
                    Node::Integer(_) => *self.numbers.entry(value).or_insert(INTEGERS),
                    Node::Compound(Symbol::NIL | Symbol::CONS, _) => {
                        *self.numbers.entry(value).or_insert(LISTS)
                    }
                    _ => *self.numbers.entry(value).or_insert_with(|| self.classes.new_set()),
                });
                self.classes.union(one, other);
            }
        }
    }

    /// Whether a value is of the sort that an argument of a predicate has. None if that argument has no values.
    pub fn fits(&self, value: Term, functor: Functor, index: usize) -> Option<bool> {
        let sort = self.sort_at(Position { functor, is_action: false, index })?;
        Some(self.sort_of(value) == Some(sort))
    }

    fn sort_of(&self, value: Term) -> Option<usize> {
        Some(self.classes.find(*self.numbers.get(&value)?))
    }

    fn sort_at(&self, position: Position) -> Option<usize> {
        self.sort_of(*self.examples.get(&position)?)
    }

    /// The head comes first, then the goals that bind, and last the tests.
    fn uses(&self, theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Vec<Use> {
        let mut goals: Vec<(Term, bool, Option<Span>)> = Vec::new();
        goals.extend(axiom.is_successor_axiom().then_some((axiom.clause.head, false, axiom.clause.span)));
        goals.extend(axiom.action.map(|action| (action, true, axiom.clause.span)));
        let (tests, binders): (Vec<_>, Vec<_>) =
            branch.iter().partition(|part| matches!(part, Formula::Not(..)));
        for part in binders.into_iter().chain(tests) {
            part.each_atom(&mut |goal, span| {
                goals.push((
                    axiom.pattern_in(goal).unwrap_or(goal),
                    axiom.pattern_in(goal).is_some(),
                    Some(span),
                ))
            });
        }
        let uses = goals.into_iter().flat_map(|(goal, is_action, span)| {
            theory.terms.arguments(goal).iter().enumerate().filter_map(move |(index, &argument)| {
                let position = Position { functor: theory.functor(goal), is_action, index };
                Some(Use { argument, position, goal, span, sort: self.sort_at(position)? })
            })
        });
        uses.collect()
    }

    /// Few values in an instance can make two sorts of one, so a clash counts only if something at hand would fit.
    fn clash(&self, theory: &ActionTheory, axiom: &Axiom, here: &Use, uses: &[Use]) -> Option<Draft> {
        let terms = theory.terms;
        let first = uses
            .iter()
            .find(|other| other.argument == here.argument)
            .filter(|_| terms.is_variable(here.argument));
        let sort = first
            .map(|first| first.sort)
            .or_else(|| self.sort_of(here.argument))
            .filter(|&sort| sort != here.sort)?;
        // A branch for one type of thing is rightly idle where no such thing turns up.
        let is_anonymous = |&it: &Term| it == here.argument || axiom.show(it) == "_";
        if theory.is_static(here.position.functor)
            && !here.position.is_action
            && terms.arguments(here.goal).iter().all(is_anonymous)
        {
            return None;
        }
        let other_position = (0..here.position.functor.1)
            .find(|&index| self.sort_at(Position { index, ..here.position }) == Some(sort));
        let other_variable = uses.iter().find(|other| {
            other.sort == here.sort
                && other.goal != here.goal
                && other.argument != here.argument
                && terms.is_variable(other.argument)
                && !axiom.show(other.argument).starts_with('_')
        });
        let written = axiom.show(here.argument);
        let advice = match (other_position, other_variable) {
            (Some(index), _) => {
                let number = theory.argument_number(here.position.functor, index);
                format!("look at the order of the arguments: {written} would fit as argument {number}")
            }
            (None, Some(other)) => format!("see whether {} is meant", axiom.show(other.argument)),
            (None, None) => return None,
        };
        let kind = first
            .map(|first| format!(", like {},", terms.show(self.examples[&first.position])))
            .unwrap_or_default();
        let (number, name, example) = (
            theory.argument_number(here.position.functor, here.position.index),
            theory.name(here.position.functor),
            terms.show(self.examples[&here.position]),
        );
        let message = format!(
            "{} never matches: {written}{kind} is of another kind than argument {number} of {name}, which is like {example}",
            axiom.show(here.goal)
        );
        Some(Draft::warning(Code::WrongSort, here.span, message).advise(advice))
    }

    /// A constant that occurs nowhere else, and is nearly one that would fit.
    fn typo(&self, theory: &ActionTheory, here: &Use, mentions: &Map<Term, usize>) -> Option<Draft> {
        let terms = theory.terms;
        let is_name = terms.is_ground(here.argument) && terms.functor(here.argument).is_some();
        if !is_name || self.numbers.contains_key(&here.argument) || mentions.get(&here.argument) != Some(&1) {
            return None;
        }
        let written = terms.show(here.argument);
        let fitting = self.numbers.keys().filter(|&&value| self.sort_of(value) == Some(here.sort));
        let meant =
            fitting.map(|&value| terms.show(value)).filter(|other| is_misspelling(&written, other)).min()?;
        let message = format!("{written} occurs nowhere else; did you mean something like {meant}?");
        Some(Draft::warning(Code::WrongSort, here.span, message))
    }
}
