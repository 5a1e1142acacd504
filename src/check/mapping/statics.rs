//! Tells which of a theory's static predicates describe its level, and what each says.
//!
//! Facts that name a cell or a crate belong to the level. So does a whole predicate whose rules compute the map from
//! lists or from the size of the board. Every other rule stays, and must be right on every level.

use std::collections::BTreeMap;

use super::level::{CellForm, GridLevel, Target};
use super::reading::{CELL, CRATE, Meaning, Reading, Roles, generalised};
use super::survey::Survey;
use super::words::{direction_called, direction_in, turned};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Symbol, Term, distinct, with_stack};
use crate::sokoban::Direction;
use crate::sokoban::embedding::{GridPoint, beside};
use crate::stop::Stop;
use crate::theory::Axiom;

/// Reads the predicates that some root depends on.
pub struct StaticsReader<'s, 't> {
    pub survey: &'s mut Survey<'t>,
    pub level: &'s mut GridLevel,
    pub readings: Vec<Reading>,
    /// The predicates that belong to the level with all their clauses.
    pub replaced: Set<Functor>,
    /// The facts say just what their meanings do.
    pub is_regular: bool,
    /// The first predicate that could not be told apart from the level.
    pub unexplained: Option<Functor>,
    /// A rule that is about the theory's own board, and cannot be replaced, may stay a rule.
    pub keeps_board_rules: bool,
    /// The first predicate with such a rule.
    pub board_rule: Option<Functor>,
    crates: Set<Term>,
    visited: Map<Functor, bool>,
}

impl<'s, 't> StaticsReader<'s, 't> {
    pub fn new(survey: &'s mut Survey<'t>, level: &'s mut GridLevel) -> Self {
        let crates = level.crates.iter().map(|item| item.0).collect();
        let (replaced, visited) = Default::default();
        Self {
            survey,
            level,
            readings: Vec::new(),
            replaced,
            is_regular: true,
            unexplained: None,
            keeps_board_rules: false,
            board_rule: None,
            crates,
            visited,
        }
    }

    /// Whether the predicate can serve on other levels, once what belongs to this one has its meaning.
    pub fn visit(&mut self, functor: Functor) -> Result<bool, Stop> {
        let theory = self.survey.theory;
        if let Some(&known) = self.visited.get(&functor) {
            return Ok(known);
        }
        self.visited.insert(functor, true);
        let Some(predicate) = theory.program.rules.predicate(functor).filter(|it| !it.is_library) else {
            return Ok(true);
        };
        let is_static = self.survey.is_static(functor);
        let is_rule = |clause: &&Clause| {
            clause.body.is_some() && !(theory.is_fluent(functor) && theory.is_about_the_start(clause))
        };
        let rules: Vec<&Clause> = predicate.clauses().iter().filter(is_rule).collect();
        let is_about_its_board = rules.iter().any(|rule| self.is_about_its_board(functor, rule));
        let mut serves = !is_about_its_board && self.visit_parts(functor, &rules)?;
        if is_static
            && !serves
            && !self.derives_from_the_level(functor)
            && let Some(rows) = self.extension(functor)?
            && !rows.is_empty()
            && self.explain(functor, &rows)
        {
            self.replaced.insert(functor);
            self.unexplained = None;
            serves = true;
        }
        if !serves && is_about_its_board && self.keeps_board_rules {
            self.board_rule.get_or_insert(functor);
            serves = self.visit_parts(functor, &rules)?;
        }
        if !serves {
            self.unexplained.get_or_insert(functor);
        }
        self.visited.insert(functor, serves);
        Ok(serves)
    }

    /// Whether the predicates that its rules call can serve on other levels, and its own facts have a meaning.
    fn visit_parts(&mut self, functor: Functor, rules: &[&Clause]) -> Result<bool, Stop> {
        for goal in rules.iter().flat_map(|rule| rule.goals()) {
            if !with_stack(|| self.visit(self.survey.theory.functor(goal)))? {
                return Ok(false);
            }
        }
        if !self.survey.is_static(functor) {
            return Ok(true);
        }
        let facts = self.facts_of_the_level(functor);
        Ok(self.explain(functor, &facts))
    }

    /// A rule about one cell, such as `target(a, c3) :- !`, is a fact in all but form.
    fn is_about_its_board(&mut self, functor: Functor, rule: &Clause) -> bool {
        let head = self.survey.packed(rule.head);
        let is_a_fact = self.survey.is_static(functor) && self.survey.theory.terms.is_ground(rule.head);
        is_a_fact && !self.survey.cells_in(head).is_empty()
            || self.survey.dynamics.contains(&functor) && self.has_a_size(rule)
    }

    /// Whether a predicate is computed from facts that are the level: those that list the floor beside a size, or that other
    /// rules read too. Its rules are then the theory's, and may be wrong on another level.
    fn derives_from_the_level(&mut self, functor: Functor) -> bool {
        let theory = self.survey.theory;
        let behind = theory.program.rules.reachable(theory.terms, &[functor], |_| true);
        let is_elsewhere =
            |clause: &Clause| theory.functor(clause.head) != functor && !theory.is_about_the_start(clause);
        let elsewhere = theory.program.rules.reachable(theory.terms, &[Functor::POSS], is_elsewhere);
        let has_a_size = theory.clauses(functor).iter().any(|rule| self.has_a_size(rule));
        behind.into_iter().filter(|&source| source != functor).any(|source| {
            let facts =
                if self.survey.is_static(source) { self.facts_of_the_level(source) } else { Vec::new() };
            let facts = facts.into_iter().filter(|&fact| self.roles_in(fact).is_some()).count();
            facts > 0 && elsewhere.contains(&source) || has_a_size && facts == self.level.floor.len()
        })
    }

    /// The facts of a static predicate that name a cell or a crate, packed. A table of steps such as `delta(n, 0, 1)` has none.
    pub fn facts_of_the_level(&mut self, functor: Functor) -> Vec<Term> {
        let mut facts = self.survey.facts(functor);
        let is_a_step = |&fact: &Term| match self.survey.cells_in(fact)[..] {
            [cell] => self
                .survey
                .form
                .point_of(cell, self.survey.reasoner.terms())
                .is_some_and(|(x, y)| x.abs() + y.abs() == 1),
            _ => false,
        };
        if facts.len() > 1 && facts.iter().all(is_a_step) {
            return Vec::new();
        }
        facts.retain(|&fact| self.names_a_thing(fact));
        facts
    }

    pub fn names_a_thing(&self, atom: Term) -> bool {
        !self
            .survey
            .parts_of(atom, |part| self.crates.contains(&part) || self.survey.point_of(part).is_some())
            .is_empty()
    }

    pub fn crates_in(&self, atom: Term) -> Vec<Term> {
        let mut parts = self
            .survey
            .parts_of(atom, |part| self.crates.contains(&part) || self.survey.point_of(part).is_some());
        parts.retain(|part| self.crates.contains(part));
        parts
    }

    /// Where cells have coordinates, a number beyond 1 in a rule is about the theory's own board.
    fn has_a_size(&self, rule: &Clause) -> bool {
        let is_large =
            |part: Term| self.survey.theory.terms.integer_value(part).is_some_and(|it| it.unsigned_abs() > 1);
        self.survey.form != CellForm::Name
            && rule.goals().into_iter().any(|goal| !self.survey.parts_of(goal, is_large).is_empty())
    }

    /// A predicate that needs its point given is asked about the floor and its walls.
    fn extension(&mut self, functor: Functor) -> Result<Option<Vec<Term>>, Stop> {
        if !self.survey.takes_one_point(functor) {
            return self.survey.extension(functor);
        }
        let around =
            |&point: &GridPoint| Direction::ALL.map(|it| beside(point, it)).into_iter().chain([point]);
        let mut rows = Vec::new();
        for point in distinct(self.level.floor.keys().flat_map(around)) {
            rows.extend(self.survey.atom_at(functor, point)?);
        }
        Ok(Some(rows))
    }

    /// Adds the readings of a predicate's rows, unless most rows fit none.
    fn explain(&mut self, functor: Functor, rows: &[Term]) -> bool {
        let mut groups = BTreeMap::<Term, Vec<(Meaning, Vec<Roles>)>>::new();
        for &row in rows {
            let Some((meaning, roles)) = self.roles_in(row) else { continue };
            let terms = self.survey.terms();
            let row = terms.substituted(row, &mut |_, terms| terms.variable(CRATE));
            let group = groups.entry(generalised(row, roles, terms)).or_default();
            match group.iter_mut().find(|known| known.0 == meaning) {
                Some(known) => known.1.push(roles),
                None => group.push((meaning, vec![roles])),
            }
        }
        let old_targets = self.level.targets.clone();
        let mut readings = Vec::new();
        let mut explained = 0;
        let mut is_regular = true;
        for (pattern, meanings) in groups {
            for (meaning, members) in meanings {
                let Some(meaning) = self.refined(meaning, functor, pattern, &members) else { continue };
                let expected = meaning.instances(self.level, self.survey.form, self.survey.terms()).len();
                if 2 * members.len() >= expected || meaning == Meaning::Wall {
                    is_regular &= members.len() == expected && meaning != Meaning::Wall;
                    explained += members.len();
                    readings.push(Reading::new(pattern, meaning));
                }
            }
        }
        if 2 * explained <= rows.len() && !rows.is_empty() {
            self.level.targets = old_targets;
            return false;
        }
        self.is_regular &= is_regular && explained == rows.len();
        self.readings.extend(readings);
        true
    }

    /// The parts of a row, with a meaning that fits them. Rows about one cell may yet turn out to be targets.
    fn roles_in(&self, row: Term) -> Option<(Meaning, Roles)> {
        let terms = self.survey.reasoner.terms();
        let cells = self.survey.cells_in(row);
        let points: Vec<GridPoint> = cells.iter().filter_map(|&cell| self.survey.point_of(cell)).collect();
        let is_list = |part: Term| terms.functor(part) == Some(Functor(Symbol::CONS, 2));
        if !self.survey.parts_of(row, is_list).is_empty() || !terms.is_ground(row) && cells.len() != 1 {
            return None;
        }
        match (&points[..], &self.crates_in(row)[..]) {
            ([], &[item]) => Some((Meaning::IsCrate, [Some(item), None, None, None])),
            ([point], owner @ ([] | [_])) => {
                let meaning =
                    if self.level.floor.contains_key(point) { Meaning::Floor } else { Meaning::Wall };
                Some((meaning, [owner.first().copied(), Some(cells[0]), None, None]))
            }
            (&[first, last] | &[first, _, last], _) => {
                let step = ((last.0 - first.0).signum(), (last.1 - first.1).signum());
                let direction = Direction::ALL.into_iter().find(|&it| beside((0, 0), it) == step)?;
                let origin = points.iter().min_by_key(|point| point.0 * step.0 + point.1 * step.1)?;
                let roles = self.level.row_from(*origin, direction);
                let is_link = cells.iter().all(|&cell| roles[..3].contains(&Some(cell)));
                let is_line = roles[2].is_some() && cells.iter().all(|&cell| roles.contains(&Some(cell)));
                let meaning = if is_link { Meaning::Link(direction) } else { Meaning::Line(direction) };
                is_line.then_some((meaning, roles))
            }
            _ => None,
        }
    }

    /// Tells the floor from the targets, and gives the level its targets.
    fn refined(
        &mut self,
        meaning: Meaning,
        functor: Functor,
        pattern: Term,
        members: &[Roles],
    ) -> Option<Meaning> {
        let terms = self.survey.reasoner.terms();
        let has_crate = terms.variables(pattern).contains(&(CRATE as u32));
        let is_all_floor = members.len() == self.level.floor.len();
        let may_be_a_target = !self.survey.dynamics.contains(&functor) || terms.name(functor.0) == "target";
        if meaning != Meaning::Floor || !has_crate && (is_all_floor || !may_be_a_target) {
            return Some(meaning).filter(|&meaning| meaning != Meaning::Wall || !has_crate);
        }
        let target =
            |roles: &Roles| Some(Target { owner: roles[CRATE], point: self.survey.point_of(roles[CELL]?)? });
        let mut targets: Vec<Target> = members.iter().filter_map(target).collect();
        let owned = targets.iter().filter(|target| target.owner.is_some()).count();
        if !may_be_a_target || !self.level.targets.is_empty() || owned != 0 && owned != targets.len() {
            return None;
        }
        let points = distinct(targets.iter().map(|target| target.point));
        let meaning = match owned {
            0 => Meaning::OpenTarget,
            _ if self.crates.len() > 1 && owned == self.crates.len() * points.len() => Meaning::TargetOfEach,
            _ => Meaning::OwnTarget,
        };
        if meaning == Meaning::TargetOfEach {
            targets = points.into_iter().map(|point| Target { owner: None, point }).collect();
        }
        self.level.targets = targets;
        Some(meaning)
    }

    /// A narrow level has no facts along one axis. This adds the readings that a wider one would need, and returns
    /// false if there is no telling what they are.
    pub fn add_the_other_axis(&mut self) -> bool {
        let mut is_complete = true;
        for reading in self.readings.clone() {
            let Some(direction) = reading.meaning.direction() else { continue };
            let across = Direction::ALL[direction as usize ^ 1];
            let meaning = reading.meaning.towards(across);
            if meaning.instances(self.level, self.survey.form, self.survey.terms()).is_empty() {
                let turned = self.turned(reading, direction, across);
                is_complete &= turned.is_some();
                self.readings.extend(turned);
            }
        }
        is_complete
    }

    fn turned(&mut self, reading: Reading, from: Direction, to: Direction) -> Option<Reading> {
        let theory = self.survey.theory;
        let functor = self.survey.functor_of(reading.pattern);
        if let Some(pattern) = turned(reading.pattern, from, to, self.survey.terms()) {
            let back = turned(reading.pattern, from, to.opposite(), self.survey.terms())?;
            let terms = self.survey.reasoner.terms();
            let is_about = |atom: Term, pattern: Term| {
                terms.may_unify(atom, pattern) && !terms.may_unify(atom, reading.pattern)
            };
            let derives_it = |rule: &Clause| {
                is_about(rule.head, pattern) && rule.goals().iter().any(|&goal| is_about(goal, back))
            };
            // The facts go the other way if a rule derives this way from them.
            let (pattern, to) = if theory.clauses(functor).iter().any(derives_it) {
                (back, to.opposite())
            } else {
                (pattern, to)
            };
            return Some(Reading::new(pattern, reading.meaning.towards(to)));
        }
        let meaning = reading.meaning.towards(to);
        if let Some(own) = direction_in(theory.terms.name(functor.0)) {
            let siblings = self
                .survey
                .statics()
                .into_iter()
                .filter(|&it| it.1 == functor.1 && theory.clauses(it).is_empty());
            let mut siblings = siblings.filter_map(|it| Some((it, direction_in(theory.terms.name(it.0))?)));
            let (sibling, across) =
                siblings.find(|it| it.1 != own && it.1 != own.opposite() && own == from)?;
            return Some(Reading::new(
                self.survey.terms().renamed(reading.pattern, sibling.0),
                meaning.towards(across),
            ));
        }
        let terms = self.survey.reasoner.terms();
        let has_label = terms.arguments(reading.pattern).iter().any(|&argument| terms.is_ground(argument));
        let names_a_direction = |axiom: &Axiom| {
            axiom.clause.constants(theory.terms).into_iter().any(|it| direction_called(it).is_some())
        };
        (!has_label && !theory.used_axioms().any(names_a_direction))
            .then_some(Reading::new(reading.pattern, meaning))
    }
}
