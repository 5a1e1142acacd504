//! A domain's actions and rules as axioms. The successor-state axioms follow from the effects by Reiter's construction.

use super::clause_variables::ClauseVariables;
use super::declarations::{Declarations, OBJECT, Role, Variable};
use super::definition::Definition;
use super::expression::{Expression, slip};
use super::goals::GoalWriter;
use super::names::constant;
use super::schema::{ACTION, Atom, Condition, Effect, Effects, SITUATION, SchemaReader, note_changed};
use crate::diagnostic::{Error, Span};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term};
use crate::theory::Theory;

const ACTION_PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

/// Adds the axioms of a domain and the goal of its problem to a theory.
pub struct AxiomWriter<'a, 't> {
    pub declarations: &'a mut Declarations<'t>,
    pub theory: &'a mut Theory,
}

/// An action as it is written.
struct Action<'t> {
    /// Its name with its parameters.
    term: Term,
    parameters: Vec<usize>,
    precondition: Condition,
    effects: Effects,
    variables: Vec<Variable<'t>>,
    span: Span,
}

/// The names of the predicates that the domain's effects mention.
pub fn changed_predicates<'t>(domain: Definition<'_, 't>) -> Set<&'t str> {
    let mut changed = Set::default();
    for (_, items) in domain.sections(":action") {
        let effects = items.windows(2).filter(|pair| pair[0].word() == Some(":effect"));
        effects.for_each(|pair| note_changed(&pair[1], &mut changed));
    }
    changed
}

impl<'t> AxiomWriter<'_, 't> {
    pub fn add_domain(&mut self, domain: Definition<'_, 't>) -> Result<(), Error> {
        for (section, items) in domain.sections(":derived") {
            self.add_rule(section, items)?;
        }
        self.theory.declare(Functor::POSS).map_err(|message| domain.header.slip(message))?;
        let mut names = Set::default();
        let mut actions = Vec::new();
        for (section, items) in domain.sections(":action") {
            let mut action = self.read_action(section, items)?;
            if !names.insert(items[0].word()) {
                return Err(items[0].slip("there is an action with this name already"));
            }
            self.add_precondition_and_cost(&mut action)?;
            actions.push(action);
        }
        let mut by_fluent = vec![Vec::new(); self.declarations.relations.len()];
        for action in &actions {
            action
                .effects
                .changes
                .iter()
                .for_each(|effect| by_fluent[effect.atom.relation].push((action, effect)));
        }
        for (fluent, effects) in by_fluent.iter().enumerate() {
            if self.declarations.relations[fluent].role == Role::Fluent {
                self.add_successor_axiom(fluent, effects)?;
            }
        }
        Ok(())
    }

    pub fn add_goal(&mut self, goal: &Expression<'t>) -> Result<(), Error> {
        let mut reader = SchemaReader::new(self.declarations, self.theory);
        let condition = reader.condition(goal, true)?;
        let variables = reader.variables;
        let body = self.goals(&variables, goal.span).conjuncts(&condition, &[])?;
        let head = self.situated(Symbol::GOAL, &[]);
        self.add_clause(head, body, &variables, goal.span)
    }

    /// Must come last, since only the types that axioms ask about get facts.
    pub fn add_types(&mut self) -> Result<(), Error> {
        for declared in &self.declarations.types {
            let Some(symbol) = declared.symbol else { continue };
            for &(object, span) in &declared.objects {
                let fact = Clause {
                    span: Some(span),
                    ..Clause::fact(self.theory.terms.compound(symbol, &[object]))
                };
                self.theory.add(fact).map_err(|message| slip(span, message))?;
            }
        }
        Ok(())
    }

    fn add_rule(&mut self, section: &Expression<'t>, items: &[Expression<'t>]) -> Result<(), Error> {
        let malformed = || section.slip("write a rule as `(:derived (PREDICATE ?x …) CONDITION)`");
        let [head, body] = items else { return Err(malformed()) };
        let (_, parameters) = head.parts().ok_or_else(malformed)?;
        let mut reader = SchemaReader::new(self.declarations, self.theory);
        let parameters = reader.introduce(parameters)?;
        let condition = reader.condition(body, true)?;
        let variables = reader.variables;
        let relation = self.declarations.relation_of(head, parameters.len(), false)?;
        let arguments = self.terms_for(&parameters);
        let head = self.situated(self.declarations.relations[relation].symbol, &arguments);
        let mut writer = GoalWriter { may_recurse: true, ..self.goals(&variables, section.span) };
        let body = writer.conjuncts(&condition, &parameters)?;
        self.add_clause(head, body, &variables, section.span)
    }

    fn read_action(
        &mut self,
        section: &Expression<'t>,
        items: &[Expression<'t>],
    ) -> Result<Action<'t>, Error> {
        let (name, items) = items.split_first().ok_or_else(|| section.slip("this action has no name"))?;
        let name = name.name("the action")?;
        let mut parts = [None; ACTION_PARTS.len()];
        for pair in items.chunks(2) {
            let keyword = &pair[0];
            let place = ACTION_PARTS.iter().position(|&part| keyword.word() == Some(part));
            let place = place.ok_or_else(|| keyword.expected(":parameters, :precondition or :effect"))?;
            let value = pair.get(1).filter(|value| value.list().is_some());
            let value = value.ok_or_else(|| keyword.slip("a list in brackets must follow this"))?;
            if parts[place].replace(value).is_some() {
                return Err(keyword.slip("the action has this part already"));
            }
        }
        let [parameters, precondition, effect] = parts;
        let mut reader = SchemaReader::new(self.declarations, self.theory);
        let parameters = reader.introduce(parameters.and_then(Expression::list).unwrap_or_default())?;
        let precondition =
            precondition.map_or(Ok(Condition::And(Vec::new())), |it| reader.condition(it, true))?;
        let effects = effect.map(|effect| reader.effects(effect)).transpose()?.unwrap_or_default();
        let variables = reader.variables;
        let arguments = self.terms_for(&parameters);
        let term = constant(name, &arguments, &mut self.theory.terms);
        Ok(Action { term, parameters, precondition, effects, variables, span: section.span })
    }

    /// An action whose cost the problem leaves undefined is not possible.
    fn add_precondition_and_cost(&mut self, action: &mut Action<'t>) -> Result<(), Error> {
        let Action { term, parameters, precondition, effects, variables, span } = action;
        let first_value = variables.len();
        variables.resize(
            first_value + effects.cost_functions.len() + 1,
            Variable { name: "cost", types: vec![OBJECT] },
        );
        let mut values = self.terms_for(&Vec::from_iter(first_value..variables.len()));
        let total = values.remove(0);
        let mut writer = self.goals(variables, *span);
        let look_up = |(function, &value): (&Atom, &Term)| writer.call(function, Some(value));
        let mut look_ups: Vec<Formula> = effects.cost_functions.iter().zip(&values).map(look_up).collect();
        let body = [writer.conjuncts(precondition, parameters)?, look_ups.clone()].concat();
        let head = self.situated(Symbol::POSS, &[*term]);
        self.add_clause(head, body, variables, *span)?;
        if !self.theory.minimises_cost {
            return Ok(());
        }
        let terms = &mut self.theory.terms;
        if effects.fixed_cost > 0 || values.is_empty() {
            values.push(terms.integer(effects.fixed_cost.into()));
        }
        let mut cost = values[0];
        if values.len() > 1 {
            let sum = values[1..].iter().fold(cost, |sum, &value| terms.named("+", &[sum, value]));
            look_ups.push(Formula::Atom(terms.named("is", &[total, sum]), *span));
            cost = total;
        }
        let head = terms.compound(Symbol::ACTION_COST, &[*term, cost]);
        self.add_clause(head, look_ups, variables, *span)
    }

    /// The fluent holds if an effect adds it, or if it held and none deletes it. So an addition wins, as in PDDL.
    fn add_successor_axiom(
        &mut self,
        fluent: usize,
        effects: &[(&Action<'t>, &Effect)],
    ) -> Result<(), Error> {
        let relation = &self.declarations.relations[fluent];
        let (symbol, span) = (relation.symbol, relation.span);
        let terms = &mut self.theory.terms;
        let mut clause = ClauseVariables::default();
        let step = ["a", "s"].map(|name| clause.for_head(name, terms));
        let objects: Vec<Term> =
            relation.parameters.iter().map(|it| clause.for_head(it.name, terms)).collect();
        let atom = terms.compound(symbol, &objects);
        let after = terms.compound(Symbol::DO, &step);
        let head = terms.extended(atom, after);
        let mut frame = vec![Formula::Atom(terms.extended(atom, step[1]), span)];
        let mut branches = Vec::new();
        for &(action, effect) in effects {
            let branch = self.effect_branch(action, effect, &objects, step, &mut clause)?;
            if effect.is_addition {
                branches.push(branch);
            } else {
                frame.push(branch.negated());
            }
        }
        branches.push(Formula::all(frame));
        let axiom = clause.into_clause(head, Formula::any(branches), span, &self.theory.terms);
        self.theory.add(axiom).map_err(|message| slip(span, message))
    }

    /// Says that the head's action is this one, and that this effect of it is about the head's objects.
    fn effect_branch(
        &mut self,
        action: &Action<'t>,
        effect: &Effect,
        objects: &[Term],
        [head_action, head_situation]: [Term; 2],
        clause: &mut ClauseVariables,
    ) -> Result<Formula, Error> {
        let span = effect.atom.span;
        let conditions =
            self.goals(&action.variables, span).conjuncts(&effect.condition, &effect.variables)?;
        let terms = &mut self.theory.terms;
        let mut known = Map::from_iter([(ACTION, head_action), (SITUATION, head_situation)]);
        let mut equations = vec![(head_action, action.term)];
        for (&object, &argument) in objects.iter().zip(&effect.atom.arguments) {
            match *terms.node(argument) {
                Node::Variable(number) if !known.contains_key(&(number as usize)) => {
                    known.insert(number as usize, object);
                }
                _ => equations.push((object, argument)),
            }
        }
        clause.begin_branch(known);
        let mut conjuncts = Vec::new();
        for (left, right) in equations {
            let right = clause.term(right, &action.variables, terms);
            conjuncts.push(Formula::equation(left, right, span, terms));
        }
        conjuncts.extend(conditions.iter().map(|goal| clause.formula(goal, &action.variables, terms)));
        Ok(Formula::all(conjuncts))
    }

    /// Adds a clause that has the variables of one schema.
    fn add_clause(
        &mut self,
        head: Term,
        body: Vec<Formula>,
        schema: &[Variable],
        span: Span,
    ) -> Result<(), Error> {
        let terms = &mut self.theory.terms;
        let mut clause = ClauseVariables::default();
        // The situation is called `s`, even if a parameter is too.
        let situation = clause.for_head(schema[SITUATION].name, terms);
        clause.begin_branch(Map::from_iter([(SITUATION, situation)]));
        let head = clause.term(head, schema, terms);
        let body = clause.formula(&Formula::all(body), schema, terms);
        let clause = clause.into_clause(head, body, span, terms);
        self.theory.add(clause).map_err(|message| slip(span, message))
    }

    fn goals<'w>(&'w mut self, variables: &'w [Variable<'t>], span: Span) -> GoalWriter<'w, 't> {
        GoalWriter {
            declarations: self.declarations,
            theory: self.theory,
            variables,
            span,
            may_recurse: false,
        }
    }

    fn terms_for(&mut self, variables: &[usize]) -> Vec<Term> {
        variables.iter().map(|&number| self.theory.terms.variable(number)).collect()
    }

    fn situated(&mut self, name: Symbol, arguments: &[Term]) -> Term {
        let situation = self.theory.terms.variable(SITUATION);
        self.theory.terms.compound(name, &[arguments, &[situation]].concat())
    }
}
