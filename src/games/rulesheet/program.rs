//! A rulesheet's rules as flat lists of steps. A condition with parts of its own becomes a view.

use std::sync::Arc;

use crate::hash::Map;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, Variables, with_stack};
use crate::syntax::rulesheet::{Effect, SCORE, Sheet};

/// A rulesheet's views and operations, with each rule's body flattened into steps for grounding.
#[derive(Default)]
pub struct FlatProgram {
    pub views: RuleIndex,
    pub operations: RuleIndex,
    /// A view for each rule of `goal`, since the first rule to answer decides. Or `goal` itself, if states have it.
    pub scorers: Vec<Symbol>,
}

/// Flattened rules, indexed by their heads.
#[derive(Default)]
pub struct RuleIndex {
    all: Vec<FlatRule>,
    by_relation: Map<Functor, Vec<usize>>,
    /// A sheet that a program has written may have thousands of ground heads. Under None are the others.
    by_head: Map<(Functor, Option<Term>), Vec<usize>>,
}

impl RuleIndex {
    fn add(&mut self, rule: FlatRule, terms: &Terms) {
        let Some(relation) = terms.functor(rule.head) else { return };
        self.by_relation.entry(relation).or_default().push(self.all.len());
        let ground_head = terms.is_ground(rule.head).then_some(rule.head);
        self.by_head.entry((relation, ground_head)).or_default().push(self.all.len());
        self.all.push(rule);
    }

    /// The rules whose heads may match a call.
    pub fn for_call(&self, call: Term, terms: &Terms) -> impl Iterator<Item = &FlatRule> + use<'_> {
        let lists = terms.functor(call).map(|relation| match terms.is_ground(call) {
            true => [Some(call), None].map(|head| self.by_head.get(&(relation, head))),
            false => [self.by_relation.get(&relation), None],
        });
        lists.into_iter().flatten().flatten().flatten().map(|&place| &self.all[place])
    }
}

/// A view's or an operation's rule, whose body is a list of steps.
pub struct FlatRule {
    pub head: Term,
    pub variables: usize,
    pub steps: Vec<RuleStep>,
    /// None for a view.
    pub effects: Option<Vec<Effect>>,
}

/// One condition in the body of a flattened rule.
pub enum RuleStep {
    Ask(StaticCondition),
    Holds(Term),
    Fails(Term),
    /// How many instances an atom has, of which the first so many arguments are given.
    Count {
        atom: Term,
        given: usize,
        result: Term,
    },
    /// A list or a choice that depends on the state. No circuit computes that.
    Unfit,
}

/// A condition that is the same in every state. The clause's head has the variables that it binds.
pub struct StaticCondition {
    pub clause: Clause,
    pub inputs: Vec<u32>,
    pub number: usize,
}

impl FlatProgram {
    pub fn new(sheet: &Sheet, terms: &mut Terms) -> Self {
        let mut builder = Builder { sheet, terms, program: Self::default(), questions: 0, helpers: 0 };
        for &relation in &sheet.situated {
            for view in sheet.views_of(relation) {
                builder.add_view(view.head, view.conjuncts(), view);
            }
        }
        if sheet.fluents.contains(&SCORE) {
            builder.program.scorers.push(SCORE.0);
        }
        for (place, view) in sheet.views_of(SCORE).enumerate() {
            let name = builder.terms.symbol(&format!("$goal{place}"));
            let arguments = builder.terms.arguments(view.head).to_vec();
            let head = builder.terms.compound(name, &arguments);
            builder.add_view(head, view.conjuncts(), view);
            builder.program.scorers.push(name);
        }
        for operation in &sheet.operations {
            let clause = &operation.rule;
            let steps = builder.steps(clause.head, clause.conjuncts(), clause, &operation.effects);
            let effects = Some(operation.effects.clone());
            let rule = FlatRule { head: clause.head, variables: clause.variables.len(), steps, effects };
            builder.program.operations.add(rule, builder.terms);
        }
        builder.program
    }
}

struct Builder<'a> {
    sheet: &'a Sheet,
    terms: &'a mut Terms,
    program: FlatProgram,
    questions: usize,
    helpers: usize,
}

impl Builder<'_> {
    /// The variables are those of `clause`.
    fn add_view(&mut self, head: Term, body: &[Formula], clause: &Clause) {
        let steps = self.steps(head, body, clause, &[]);
        let rule = FlatRule { head, variables: clause.variables.len(), steps, effects: None };
        self.program.views.add(rule, self.terms);
    }

    fn steps(&mut self, head: Term, body: &[Formula], clause: &Clause, effects: &[Effect]) -> Vec<RuleStep> {
        let mut earlier = self.terms.variables(head);
        let mut later: Vec<Variables> =
            vec![effects.iter().flat_map(|it| self.terms.variables(it.atom)).collect()];
        for conjunct in body.iter().skip(1).rev() {
            later.push(&later[later.len() - 1] | &conjunct.mentioned(self.terms));
        }
        let mut steps = Vec::new();
        for (conjunct, later) in body.iter().zip(later.iter().rev()) {
            steps.push(with_stack(|| self.step(conjunct, &earlier, later, clause)));
            earlier.extend(conjunct.bindable(self.terms));
        }
        steps
    }

    fn step(
        &mut self,
        condition: &Formula,
        earlier: &Variables,
        later: &Variables,
        clause: &Clause,
    ) -> RuleStep {
        let outside = &(earlier | later);
        let mentioned = condition.mentioned(self.terms);
        if !self.sheet.depends_on_state(condition, self.terms) {
            let head = self.atom_of(Symbol::STATE, &condition.bindable(self.terms) & outside);
            let body = condition.mapped(&mut |goal| self.sheet.in_situation(goal, goal, self.terms));
            let clause = Clause { head, body: Some(Arc::new(body)), ..clause.clone() };
            self.questions += 1;
            let inputs = (&mentioned & earlier).into_iter().collect();
            return RuleStep::Ask(StaticCondition { clause, inputs, number: self.questions });
        }
        match condition {
            Formula::Atom(atom, _) => RuleStep::Holds(*atom),
            Formula::Not(inner, _) => match **inner {
                Formula::Atom(atom, _) if mentioned.is_subset(earlier) => RuleStep::Fails(atom),
                _ => RuleStep::Fails(self.helper(&mentioned & earlier, inner, clause)),
            },
            Formula::And(_) | Formula::Or(_) => {
                RuleStep::Holds(self.helper(&mentioned & outside, condition, clause))
            }
            Formula::FindAll(call, inner, _) => {
                let Some((Symbol::COUNT_OF_ALL, &[template, _, result])) = self.terms.parts(*call) else {
                    return RuleStep::Unfit;
                };
                let counted = self.terms.variables(template);
                let given = &(&inner.mentioned(self.terms) & earlier) - &counted;
                let atom = self.helper(given.iter().chain(&counted).copied(), inner, clause);
                RuleStep::Count { atom, given: given.len(), result }
            }
            Formula::If(..) | Formula::Cut => RuleStep::Unfit,
        }
    }

    /// The head of a new view with this body.
    fn helper(&mut self, arguments: impl IntoIterator<Item = u32>, body: &Formula, clause: &Clause) -> Term {
        self.helpers += 1;
        let name = self.terms.symbol(&format!("${}", self.helpers));
        let head = self.atom_of(name, arguments);
        for branch in body.disjuncts() {
            self.add_view(head, branch.conjuncts(), clause);
        }
        head
    }

    fn atom_of(&mut self, name: Symbol, variables: impl IntoIterator<Item = u32>) -> Term {
        let arguments = Vec::from_iter(variables.into_iter().map(|it| self.terms.variable(it as usize)));
        self.terms.compound(name, &arguments)
    }
}
