//! Regresses a formula through a puzzle's axioms.

use super::puzzle::Puzzle;
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::kb::Reasoner;
use crate::logic::{Clause, Dialect, FirstOrder, Functor, OpenFormula, Symbol, Term};
use crate::stop::Stop;
use crate::syntax::document::read_formula;
use crate::syntax::notation::{self, Style};
use crate::syntax::prolog::read_question;
use crate::theory::{ActionTheory, Regression, Theory};

const NAME: &str = "formula";

/// A formula, and each step by which it is regressed.
pub(crate) struct Derivation {
    pub start: String,
    pub steps: Vec<DerivationStep>,
    /// Its truth value. None if a situation in it has a variable.
    pub holds: Option<bool>,
    pub warnings: Vec<Diagnostic>,
}

/// One use of an axiom.
pub(crate) struct DerivationStep {
    /// Such as "the successor-state axiom of agent/2".
    pub axiom: String,
    /// The file and line of its first clause, if it has them.
    pub place: Option<(String, usize)>,
    /// The formula after this step.
    pub formula: String,
}

impl Derivation {
    pub fn result(&self) -> &str {
        self.steps.last().map_or(&self.start, |last| &last.formula)
    }
}

pub(crate) fn regress(puzzle: &Puzzle, text: &str, style: &Style) -> Result<Derivation, Error> {
    let mut program = puzzle.theory()?.0;
    let question = read(&mut program, text)?;
    derive(&program, question, style).map_err(|stop| puzzle.error(stop))
}

/// Regresses a formula as far as it goes.
pub(crate) fn derive(program: &Theory, question: OpenFormula, style: &Style) -> Result<Derivation, Stop> {
    let theory = ActionTheory::new(program);
    let mut regression = Regression::new(&theory, question);
    let situations = regression.situations();
    require_known_names(&theory, &regression.formula.atoms(), &situations)?;
    let written = |it: &Regression| notation::write(&it.formula, &it.variables, &it.terms, style);
    let start = written(&regression);
    let mut steps = Vec::new();
    while let Some((functor, spans)) = regression.step().map_err(|error| program.locate(error))? {
        let axiom = match theory.name(functor) {
            name if theory.is_fluent(functor) => format!("the successor-state axiom of {name}"),
            _ if functor.0 == Symbol::POSS => "the precondition axiom".into(),
            name => format!("the definition of {name}"),
        };
        let place = program.error(spans.first().copied(), "");
        let place = place.line().map(|line| (place.file().to_owned(), line));
        steps.push(DerivationStep { axiom, place, formula: written(&regression) });
    }
    let is_closed = situations.iter().all(|&situation| program.terms.is_ground(situation));
    let holds = is_closed.then(|| holds_initially(regression, program)).transpose()?;
    let warnings = program.remarks.iter().filter(|remark| remark.severity() == Severity::Warning);
    Ok(Derivation {
        start,
        steps,
        holds,
        warnings: warnings.map(|remark| program.locate_with_advice(remark)).collect(),
    })
}

fn require_known_names(theory: &ActionTheory, atoms: &[Term], situations: &[Term]) -> Result<(), Error> {
    let terms = theory.terms;
    let unknown = |functor: Functor, kind: &str, known: &[Functor]| {
        let namesake =
            known.iter().find(|other| terms.name(other.0).eq_ignore_ascii_case(terms.name(functor.0)));
        let hint = namesake.map(|&other| format!("; did you mean {}?", theory.name(other)));
        Err(Error::new(
            NAME,
            format!("the theory has no {kind}{}{}", theory.name(functor), hint.unwrap_or_default()),
        ))
    };
    if let Some(functor) =
        atoms.iter().map(|&atom| theory.functor(atom)).find(|&it| !theory.program.rules.knows(it))
    {
        return unknown(functor, "", &Vec::from_iter(theory.predicates().map(|it| it.functor)));
    }
    let Some(actions) = theory.actions() else { return Ok(()) };
    let steps = situations.iter().flat_map(|&situation| terms.unchain(theory.successor, situation).0);
    match steps.filter_map(|action| terms.functor(action)).find(|it| !actions.contains(it)) {
        Some(functor) => unknown(functor, "action ", &actions),
        None => Ok(()),
    }
}

/// A formula may be in logic or in Prolog, whichever its theory is in. In Prolog, `s` would be no variable.
fn read(theory: &mut Theory, text: &str) -> Result<OpenFormula, Error> {
    let ends_in_s = |before: &str| {
        before.trim_end().strip_suffix('s').is_some_and(|it| it.trim_end().ends_with([',', '(']))
    };
    let in_logic = |theory: &mut Theory| read_formula(theory, NAME, text);
    let in_prolog = |theory: &mut Theory| {
        let question = read_question(theory, NAME, text)?;
        ActionTheory::new(theory).open_formula(&question).map_err(|error| theory.locate(error))
    };
    if theory.terms.dialect == Dialect::Logic || text.split(')').any(ends_in_s) {
        in_logic(theory).or_else(|error| in_prolog(theory).or(Err(error)))
    } else {
        in_prolog(theory).or_else(|error| in_logic(theory).or(Err(error)))
    }
}

/// Whether a regressed formula holds, for some values of its free variables.
fn holds_initially(
    Regression { formula, mut terms, variables, .. }: Regression,
    program: &Theory,
) -> Result<bool, Stop> {
    let free = formula.free_variables(&terms);
    let goal = formula.quantified(FirstOrder::Exists, free).to_goal(&mut terms);
    let question = Clause::rule(terms.list(&[]), goal, variables.into(), &terms);
    let mut reasoner = Reasoner::new(Theory { terms, ..program.clone() });
    Ok(!reasoner.answers(&question, &[], &[])?.is_empty())
}
