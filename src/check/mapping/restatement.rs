//! The built-in axioms, restated in a theory's own vocabulary so that the two can be compared name by name.
//!
//! The clauses of `sokoban.pl` stay as they are. Where the theory means something else by one of their names, or has
//! another, that name gets a prefix, and the theory's fluents and actions are defined from those clauses.

use std::sync::{Arc, LazyLock};

use super::Mapping;
use super::actions::built_in_action;
use super::level::{CellForm, GridLevel};
use super::reading::{CELL, CRATE, Meaning, ROLES, Reading};
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::proof::{BuiltIn, Domain};
use crate::sokoban::Direction;
use crate::sokoban::facts::{AXIOMS, AXIOMS_NAME};
use crate::syntax::prolog::Loader;
use crate::theory::{ActionTheory, PLANNER_ROOTS, Theory, step_of};
use crate::watch;

/// The predicates of `sokoban.pl` that a theory may use in another way.
const NAMES: [&str; 4] = ["connected", "agent", "crate", "target"];
/// What a proof has in place of the facts of `connected/3` and `target/2`.
const LEVEL_RELATIONS: [&str; 4] =
    ["sokoban_north", "sokoban_east", "sokoban_own_target", "sokoban_open_target"];
const PREFIX: &str = "sokoban_";
/// The variables of a clause that is written here: the roles, the situation, an action, and each cell's coordinates.
const SITUATION: usize = ROLES.len();
const ACTION: usize = SITUATION + 1;
const COORDINATES: usize = ACTION + 1;
const LOCALS: usize = COORDINATES + 2 * ROLES.len();

/// `sokoban.pl` with `meanings.pl`.
static SOURCE: LazyLock<Theory> = LazyLock::new(|| {
    let mut theory = Theory::default();
    for (name, text) in [(AXIOMS_NAME, AXIOMS), ("meanings.pl", include_str!("meanings.pl"))] {
        Loader::new(&mut theory).load(name, text, None).expect("the built-in clauses are well formed");
    }
    theory
});

/// Which goal a restatement has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReferenceGoal {
    None,
    BuiltIn,
    TargetsAreFilled,
}

/// Which targets the levels of a proof have.
#[derive(Clone, Copy)]
pub enum ReferenceTargets<'a> {
    /// Any, of the kind that the theory's own level has.
    Any,
    /// One for each crate, which no other has.
    OneEach,
    /// Those of this level, with just its crates.
    Of(&'a GridLevel),
}

/// Sokoban in a theory's vocabulary, without a level.
#[derive(Clone)]
pub struct Restatement {
    theory: Theory,
    /// The names of `sokoban.pl` that the theory uses in the same way.
    shared: Vec<&'static str>,
    /// The mapping's terms, and the source's, in this one's.
    from_mapping: Map<Term, Term>,
    from_source: Map<Term, Term>,
}

impl Restatement {
    pub fn new(mapping: &mut Mapping, goal: ReferenceGoal) -> Self {
        let source = watch::unwatched(|| LazyLock::force(&SOURCE));
        let theory =
            Theory { name: AXIOMS_NAME.into(), sources: source.sources.clone(), ..Theory::default() };
        let (from_mapping, from_source) = Default::default();
        let mut this = Self { theory, shared: mapping.shared_names(), from_mapping, from_source };
        let keeps_actions = mapping.has_built_in_actions();
        for predicate in source.rules.predicates() {
            let is_left_out = match predicate.functor {
                Functor::POSS | Functor::DECLARATION => !keeps_actions,
                Functor::GOAL => goal != ReferenceGoal::BuiltIn,
                functor => source.terms.name(functor.0) == "meaning",
            };
            if !is_left_out {
                let name = this.name(source.terms.name(predicate.functor.0));
                _ = this.theory.declare(Functor(name, predicate.functor.1));
                predicate.clauses().iter().for_each(|clause| this.copy(clause, keeps_actions));
            }
        }
        for reading in mapping.readings.iter().filter(|it| !(keeps_actions && it.meaning.is_action())) {
            this.define(reading, mapping);
        }
        if goal == ReferenceGoal::TargetsAreFilled {
            let roles = this.roles(None, mapping);
            let mut names = role_names();
            let body = this.instantiate(meaning_called("targets_are_filled"), &roles, &mut names).1;
            let head = this.theory.terms.compound(Symbol::GOAL, &[roles["S"]]);
            this.add_rule(head, body, &names);
        }
        this
    }

    /// The built-in axioms under their own names.
    pub fn built_in() -> Self {
        let theory = watch::unwatched(|| LazyLock::force(&SOURCE)).clone();
        let (from_mapping, from_source) = Default::default();
        Self { theory, shared: NAMES.to_vec(), from_mapping, from_source }.for_levels()
    }

    /// The reference for a proof about all levels like the theory's own.
    pub fn for_proofs(mut self, mapping: &mut Mapping, targets: ReferenceTargets) -> (Domain, BuiltIn) {
        let own_targets = if let ReferenceTargets::Of(level) = targets { Some(level) } else { None };
        let mut given = vec![("floor", 1), ("north", 2), ("east", 2), ("crate_name", 1)];
        let mut left_out = Vec::new();
        match own_targets {
            Some(level) => self.add_targets(level, mapping, ["sokoban_own_target", "sokoban_open_target"]),
            None if mapping.has_open_targets() => given.push(("open_target", 1)),
            None => given.push(("own_target", 2)),
        }
        let has_listed_crates = mapping.has_fixed_crates || own_targets.is_some();
        for (name, applies) in [
            ("one_target_each", matches!(targets, ReferenceTargets::OneEach)),
            ("only_listed_crates", has_listed_crates),
            ("all_listed_crates", own_targets.is_some()),
            ("coordinates", mapping.form != CellForm::Name),
        ] {
            if !applies {
                left_out.push(self.theory.terms.named(name, &[]));
            }
        }
        for &(item, _) in mapping.level.crates.iter().filter(|_| has_listed_crates) {
            self.add_fact("sokoban_listed", &[item], mapping);
        }
        for name in mapping.reserved_names() {
            self.add_fact("sokoban_reserved", &[name], mapping);
        }
        let mut given: Set<Functor> = given
            .into_iter()
            .map(|(name, arity)| Functor(self.theory.terms.symbol(&format!("{PREFIX}{name}")), arity))
            .collect();
        given.extend([Functor(self.name("agent"), 2), Functor(self.name("crate"), 3)]);
        let interpretation = Functor(self.theory.terms.symbol("sokoban_given"), 1);
        let theory = ActionTheory::new(&self.theory);
        let is_left_out = |clause: &Clause| {
            theory.functor(clause.head) == Functor::INVARIANT
                && left_out.contains(&theory.terms.arguments(clause.head)[0])
        };
        (Domain::of(&theory, given, is_left_out), BuiltIn { interpretation })
    }

    /// Leaves only what playing a level needs.
    pub fn for_levels(mut self) -> Self {
        let is_for_proofs = |goal: Term, terms: &Terms| {
            terms.parts(goal).is_some_and(|it| LEVEL_RELATIONS.contains(&terms.name(it.0)))
        };
        self.theory.remove_clauses(|clause, terms| {
            clause.goals().into_iter().any(|goal| is_for_proofs(goal, terms))
        });
        let roots = [&ActionTheory::new(&self.theory).fluents[..], &PLANNER_ROOTS].concat();
        let needed = self.theory.rules.reachable(&self.theory.terms, &roots, |_| true);
        self.theory.remove_clauses(|clause, terms| {
            terms.functor(clause.head).is_none_or(|it| !needed.contains(&it))
        });
        self
    }

    /// The reference with a level's facts.
    pub fn on(&self, level: &GridLevel, mapping: &mut Mapping) -> Theory {
        let mut this = self.clone();
        let start = mapping.terms().compound(Symbol::S0, &[]);
        for (&point, &cell) in &level.floor {
            this.add_fact("sokoban_floor", &[cell], mapping);
            for direction in [Direction::North, Direction::East] {
                let name = mapping.terms().named(direction.name(), &[]);
                if let Some(next) = level.row_from(point, direction)[CELL + 1] {
                    this.add_fact("connected", &[cell, next, name], mapping);
                }
            }
        }
        this.add_fact("agent", &[level.floor[&level.agent], start], mapping);
        level
            .crates
            .iter()
            .for_each(|(item, point)| this.add_fact("crate", &[*item, level.floor[point], start], mapping));
        this.add_targets(level, mapping, ["target", "target"]);
        this.theory
    }

    /// `names` are the predicates for a target with an owner, and for one without.
    fn add_targets(&mut self, level: &GridLevel, mapping: &mut Mapping, names: [&str; 2]) {
        let any = mapping.terms().variable(0);
        for target in &level.targets {
            let cell = level.floor[&target.point];
            match target.owner {
                Some(owner) => self.add_fact(names[0], &[owner, cell], mapping),
                None if names[0] == names[1] => self.add_fact(names[1], &[any, cell], mapping),
                None => self.add_fact(names[1], &[cell], mapping),
            }
        }
    }

    /// The arguments are in the mapping's terms.
    fn add_fact(&mut self, name: &str, arguments: &[Term], mapping: &Mapping) {
        let name = self.name(name);
        let arguments: Vec<Term> = arguments.iter().map(|&argument| self.import(argument, mapping)).collect();
        let fact = self.theory.terms.compound(name, &arguments);
        _ = self.theory.add(Clause::open_fact(fact, &self.theory.terms));
    }

    fn import(&mut self, term: Term, mapping: &Mapping) -> Term {
        self.theory.terms.import(&mapping.domain.rules.terms, term, &mut self.from_mapping)
    }

    /// What a predicate of the source is called here.
    fn name(&mut self, name: &str) -> Symbol {
        let is_taken = NAMES.contains(&name) && !self.shared.contains(&name);
        self.theory.terms.symbol(&format!("{}{name}", if is_taken { PREFIX } else { "" }))
    }

    /// An atom of the source, with the name that it has here.
    fn atom(&mut self, atom: Term) -> Term {
        let imported = self.theory.terms.import(&SOURCE.terms, atom, &mut self.from_source);
        let Some((name, _)) = SOURCE.terms.parts(atom) else { return imported };
        let name = self.name(SOURCE.terms.name(name));
        self.theory.terms.renamed(imported, name)
    }

    /// Unless the theory has the built-in actions, a successor-state axiom first asks which of them its action is.
    fn copy(&mut self, clause: &Clause, keeps_actions: bool) {
        let mut head = self.atom(clause.head);
        let mut body = clause.body_or_true().mapped(&mut |goal| self.atom(goal));
        let mut names = clause.variables.to_vec();
        let terms = &mut self.theory.terms;
        if let Some([action, before]) =
            step_of(&Clause::fact(head), Symbol::DO, terms).filter(|_| !keeps_actions)
        {
            let own = terms.variable(names.len());
            names.push("Own".into());
            let is_action =
                Formula::Atom(terms.named("sokoban_action", &[own, action, before]), Span::LIBRARY);
            body = Formula::And(vec![is_action, body]);
            let mut arguments = terms.arguments(head).to_vec();
            arguments.pop();
            arguments.push(terms.compound(Symbol::DO, &[own, before]));
            head = terms.compound(terms.functor(head).map_or(Symbol::NIL, |it| it.0), &arguments);
        }
        let copy = match clause.body {
            Some(_) => Clause::rule(head, body, names.into(), terms),
            None => Clause { head, ..clause.clone() },
        };
        _ = self.theory.add(Clause { span: clause.span, ..copy });
    }

    /// Adds the clauses that give one of the theory's patterns its meaning.
    fn define(&mut self, reading: &Reading, mapping: &Mapping) {
        let mut roles = self.roles(Some(reading), mapping);
        let pattern = self.import(reading.pattern, mapping);
        let terms = &mut self.theory.terms;
        let pattern = terms.substituted(pattern, &mut |role, _| roles[ROLES[role]]);
        let pattern = self.form(mapping).unpacked(pattern, &mut self.theory.terms);
        let mut names = role_names();
        let situation = roles["S"];
        let meaning = meaning_called(reading.meaning.into());
        let mut body = self.instantiate(meaning, &roles, &mut names).1;
        if reading.meaning.is_action() {
            let action = if let Meaning::Push(_) = reading.meaning { "push" } else { "move" };
            let (built_in, condition) = self.instantiate(precondition_of(action), &roles, &mut names);
            body = Formula::And([condition.conjuncts(), body.conjuncts()].concat());
            let terms = &mut self.theory.terms;
            let built_in = terms.arguments(built_in)[0];
            let heads = [
                terms.compound(Symbol::POSS, &[pattern, situation]),
                terms.named("sokoban_action", &[pattern, built_in, situation]),
            ];
            return heads.into_iter().for_each(|head| self.add_rule(head, body.clone(), &names));
        }
        let terms = &mut self.theory.terms;
        let atom = if reading.meaning.is_fluent() { terms.extended(pattern, situation) } else { pattern };
        let given = terms.named("sokoban_given", &[atom]);
        self.add_rule(given, body, &names);
        let terms = &mut self.theory.terms;
        if !reading.meaning.is_fluent()
            || terms.parts(pattern).is_some_and(|it| self.shared.contains(&terms.name(it.0)))
        {
            return;
        }
        let action = terms.variable(ACTION);
        for situation in [terms.compound(Symbol::S0, &[]), terms.compound(Symbol::DO, &[action, situation])] {
            roles.insert("S", situation);
            let body = self.instantiate(meaning, &roles, &mut names).1;
            let head = self.theory.terms.extended(pattern, situation);
            self.add_rule(head, body, &names);
        }
    }

    /// How the theory writes a cell, in this one's terms.
    fn form(&mut self, mapping: &Mapping) -> CellForm {
        let mut own = |name: Symbol| self.theory.terms.symbol(mapping.domain.rules.terms.name(name));
        match mapping.form {
            CellForm::Name => CellForm::Name,
            CellForm::Point(name) => CellForm::Point(own(name)),
            CellForm::Pair(name) => CellForm::Pair(own(name)),
        }
    }

    /// What the variables of the source stand for in the clauses of one reading, by their names.
    fn roles(&mut self, reading: Option<&Reading>, mapping: &Mapping) -> Map<&'static str, Term> {
        let form = self.form(mapping);
        let only_crate = reading.and_then(|it| it.only_crate).map(|item| self.import(item, mapping));
        let terms = &mut self.theory.terms;
        let mut roles = Map::from_iter([("S", terms.variable(SITUATION))]);
        for (role, name) in ROLES.into_iter().enumerate() {
            let coordinates = [0, 1].map(|axis| terms.variable(COORDINATES + 2 * role + axis));
            roles.insert(
                name,
                match form {
                    CellForm::Pair(pair) if role != CRATE => terms.compound(pair, &coordinates),
                    _ => only_crate.filter(|_| role == CRATE).unwrap_or_else(|| terms.variable(role)),
                },
            );
        }
        // The Poss axioms of sokoban.pl have these names for two of the roles.
        roles.extend([("From", roles["Cell"]), ("To", roles["Next"])]);
        roles.extend(
            reading
                .and_then(|it| it.meaning.direction())
                .map(|it| ("Direction", terms.named(it.name(), &[]))),
        );
        if let Some(Functor(name, _)) = form.functor() {
            let [x, y] = [0, 1].map(|number| terms.variable(number));
            let point = terms.compound(name, &[x, y]);
            let fact = terms.named("sokoban_point", &[point, x, y]);
            if terms.functor(fact).is_some_and(|it| self.theory.rules.clauses(it).is_empty()) {
                _ = self.theory.add(Clause::open_fact(fact, &self.theory.terms));
            }
        }
        roles
    }

    /// The head and the body of a clause of the source. A variable that has no role gets a new number.
    fn instantiate(
        &mut self,
        clause: &Clause,
        roles: &Map<&str, Term>,
        names: &mut Vec<Box<str>>,
    ) -> (Term, Formula) {
        let first = names.len();
        names.extend(clause.variables.iter().cloned());
        let mut each = |atom: Term| {
            let atom = self.atom(atom);
            self.theory.terms.substituted(atom, &mut |number, terms| {
                roles
                    .get(&*clause.variables[number])
                    .copied()
                    .unwrap_or_else(|| terms.variable(first + number))
            })
        };
        (each(clause.head), clause.body_or_true().mapped(&mut each))
    }

    fn add_rule(&mut self, head: Term, body: Formula, names: &[Box<str>]) {
        _ = self.theory.add(Clause::rule(head, body, Arc::from(names), &self.theory.terms));
    }
}

fn role_names() -> Vec<Box<str>> {
    let coordinates = ROLES.iter().flat_map(|role| [format!("{role}X"), format!("{role}Y")]);
    let names: Vec<Box<str>> =
        ROLES.into_iter().chain(["S", "A"]).map(String::from).chain(coordinates).map(Box::from).collect();
    debug_assert_eq!(names.len(), LOCALS);
    names
}

fn precondition_of(action: &str) -> &'static Clause {
    let terms = &SOURCE.terms;
    let is_about_it = |clause: &&Clause| {
        terms.parts(terms.arguments(clause.head)[0]).is_some_and(|it| terms.name(it.0) == action)
    };
    SOURCE.rules.clauses(Functor::POSS).iter().find(is_about_it).expect("sokoban.pl has both actions")
}

fn meaning_called(name: &str) -> &'static Clause {
    let terms = &SOURCE.terms;
    let mut clauses = SOURCE.rules.predicates().iter().flat_map(|predicate| predicate.clauses());
    let defines_it = |clause: &&Clause| matches!(terms.parts(clause.head), Some((head, &[it])) if terms.name(head) == "meaning" && terms.atom_name(it) == Some(name));
    clauses.find(defines_it).expect("meanings.pl defines every meaning")
}

impl Mapping {
    /// The predicates of the built-in axioms that the theory has too, with the same arguments.
    pub(super) fn shared_names(&mut self) -> Vec<&'static str> {
        let mut names = NAMES.to_vec();
        let terms = &mut self.domain.rules.terms;
        names.retain(|&name| {
            let has_name =
                |it: &&Reading| terms.parts(it.pattern).is_some_and(|parts| terms.name(parts.0) == name);
            let namesakes: Vec<Reading> =
                self.readings.iter().filter(|it| !it.meaning.is_action()).filter(has_name).copied().collect();
            let is_built_in =
                |reading: &Reading| built_in_atom(reading.meaning, terms) == Some(reading.pattern);
            !namesakes.is_empty()
                && !matches!(self.form, CellForm::Pair(_))
                && namesakes.iter().all(is_built_in)
        });
        names
    }

    pub(super) fn has_built_in_actions(&mut self) -> bool {
        let terms = &mut self.domain.rules.terms;
        let mut actions = self.readings.iter().filter(|reading| reading.meaning.is_action());
        !matches!(self.form, CellForm::Pair(_))
            && actions.all(|it| it.pattern == built_in_action(it.meaning, terms))
    }
}

/// The pattern that has this meaning in the built-in axioms.
fn built_in_atom(meaning: Meaning, terms: &mut Terms) -> Option<Term> {
    let [item, cell, next] = [CRATE, CELL, CELL + 1].map(|role| terms.variable(role));
    Some(match meaning {
        Meaning::Link(direction) => {
            let direction = terms.named(direction.name(), &[]);
            terms.named("connected", &[cell, next, direction])
        }
        Meaning::Agent => terms.named("agent", &[cell]),
        Meaning::Crate => terms.named("crate", &[item, cell]),
        _ if meaning.is_target() => terms.named("target", &[item, cell]),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::Induction;
    use crate::search::{Budget, Pool};

    #[test]
    fn every_action_preserves_what_is_assumed_of_a_level() {
        let pool = Pool::new(usize::MAX);
        let budget = Budget::new(&pool, None);
        let text = format!(
            "{AXIOMS} connected(a, b, east). connected(b, c, north). agent(a, s0). crate(box, b, s0). target(box, c)."
        );
        let mut theory = Theory::default();
        Loader::new(&mut theory).load("level.pl", &text, None).unwrap();
        let Ok(mut mapping) = Mapping::find(&theory, &budget).unwrap() else { panic!("it is Sokoban") };
        let restated = Restatement::new(&mut mapping, ReferenceGoal::None);
        let (reference, _) = restated.for_proofs(&mut mapping, ReferenceTargets::OneEach);
        let mut induction = Induction::new(&reference, &reference, None, &budget).unwrap();
        let proved = induction.proved_invariants().unwrap();
        let proved: Vec<String> = proved.iter().map(|&name| induction.terms().show(name)).collect();
        let declared = reference.rules.rules.clauses(Functor::INVARIANT).len();
        assert!(proved.len() == declared && declared >= 4, "{proved:?}");
    }
}
