% States in SMT-LIB that two sets of rules for Sokoban differ on some grid, so that "unsat" proves them alike.
% It shares no code with the translation that it judges.
% It throws no_logic for rules that have a situation or an action where an object belongs.

:- module(smt, [write_difference/2]).

write_difference(Original, Mutant) :-
    forall(member(Line, [
        "(declare-sort T 0)",
        "(declare-fun connected (T T T) Bool) (declare-fun crate (T T) Bool) (declare-fun target (T T) Bool)",
        "(declare-const north T) (declare-const east T) (declare-const south T) (declare-const west T)",
        "(declare-const c1 T) (declare-const c2 T) (declare-const c3 T) (declare-const a T) (declare-const s0 T)",
        "(declare-const me T) (declare-const one T) (declare-const two T) (declare-const u T) (declare-const v T)",
        "(assert (distinct north east south west c1 c2 c3 a s0))",
        "(define-fun agent ((p T)) Bool (= p me))",
        "(define-fun beside ((p T) (q T)) Bool",
        "  (or (connected p q north) (connected p q east) (connected q p north) (connected q p east)))",
        "(assert (forall ((p T) (q T) (d T)) (=> (connected p q d) (and (or (= d north) (= d east)) (distinct p q)))))",
        "(assert (forall ((p T) (q T) (r T) (s T) (d T)) (=> (and (connected p q d) (connected r s d)) (= (= p r) (= q s)))))",
        "(assert (forall ((p T) (q T) (d T) (e T)) (=> (connected p q d) (and (not (connected q p e)) (=> (connected p q e) (= d e))))))",
        "(assert (forall ((p T) (q T) (r T)) (not (and (beside p q) (beside q r) (beside r p)))))",
        "(assert (forall ((c T) (p T) (k T) (q T)) (=> (and (crate c p) (crate k q)) (and (= (= c k) (= p q)) (distinct p me)))))",
        "(assert (forall ((c T) (p T) (k T) (q T)) (=> (and (target c p) (target k q)) (= (= c k) (= p q)))))",
        "(assert (forall ((c T)) (= (exists ((p T)) (crate c p)) (exists ((p T)) (target c p)))))"]),
        writeln(Line)),
    flag(variable, _, 0),
    both(Original, Mutant, goal(now), Goal-Goal1),
    maplist(step_differs(Original, Mutant), [move(one, two), push(one, two)], [Move, Push]),
    write_term_as_smt(assert(or(distinct(Goal, Goal1), Move, Push))),
    writeln("(check-sat)").

% An action that only the mutant allows counts if it changes something.
step_differs(Original, Mutant, Action, or(and(Poss, or(not(Poss1), Differs)), and(Poss1, not(Poss), Changes))) :-
    Questions = [( primitive_action(Action), poss(Action, now) ), agent(u, do(Action, now)), crate(u, v, do(Action, now))],
    maplist(both(Original, Mutant), Questions, [Poss-Poss1, Agent-Agent1, Crate-Crate1]),
    Differs = or(distinct(Agent, Agent1), distinct(Crate, Crate1)),
    Changes = or(distinct(agent(u), Agent1), distinct(crate(u, v), Crate1)).

both(Original, Mutant, Question, One-Other) :-
    formula(Original, 0, [], Question, One),
    formula(Mutant, 0, [], Question, Other).

% formula(+Rules, +Depth, +Outside, +Goal, -Formula). A variable that is not Outside is the goal's own.
formula(Rules, Depth, Outside, Goal, Formula) :-
    term_variables(Outside, Known),
    bindable(Goal, Bindable),
    exclude([Variable]>>contains_var(Variable, Known), Bindable, Own),
    copy_term(Known-Own-Goal, Known-Names-Copy),
    maplist(new_name, Names),
    body(Copy, Rules, Depth, Body),
    ( Names == [] -> Formula = Body ; Formula = exists(Names, Body) ).

% The variables that occur outside every negation. A branch has its own.
bindable(Goal, Variables) :- phrase(positive(Goal), Atoms), term_variables(Atoms, Variables).

positive((A, B)) --> !, shared(A), shared(B).
positive((_ ; _)) --> !.
positive(\+ _) --> !.
positive(Atom) --> [Atom].

shared((A ; B)) --> !, shared(A), shared(B).
shared(Goal) --> positive(Goal).

new_name(Name) :- flag(variable, N, N + 1), atom_concat('?', N, Name).

body(true, _, _, true) :- !.
body((A, B), Rules, Depth, and(F, G)) :- !, formula(Rules, Depth, [], A, F), formula(Rules, Depth, [], B, G).
body((A ; B), Rules, Depth, or(F, G)) :- !, formula(Rules, Depth, [], A, F), formula(Rules, Depth, [], B, G).
body(\+ A, Rules, Depth, not(F)) :- !, formula(Rules, Depth, [], A, F).
body(A = B, _, _, F) :- !, equation(A, B, F).
body(Atom, _, _, Now) :- Atom =.. [Name|Arguments], memberchk(Name, [agent, crate]), append(Objects, [now], Arguments), !,
    maplist(object, Objects, Terms),
    Now =.. [Name|Terms].
body(Atom, Rules, Depth, Formula) :-
    ( Atom =.. [Name|Arguments], memberchk(Name, [agent, crate]), \+ last(Arguments, do(_, now)) -> throw(no_logic) ; true ),
    Deeper is Depth + 1,
    % A rule that mirrors the map gives nothing new after a few turns.
    findall(Case, ( Depth < 4, member(Rule, Rules), case(Rule, Atom, Rules, Deeper, Case) ), Cases),
    (   Atom =.. [Name|Arguments], memberchk(Name, [connected, target])
    ->  maplist(object, Arguments, Terms), Facts =.. [Name|Terms]
    ;   Facts = false
    ),
    Formula =.. [or, Facts, false|Cases].

case(Rule, Atom, Rules, Depth, Formula) :-
    ( Rule = (Head :- Body) -> true ; Head = Rule, Body = true ),
    Head =.. [Name|Parameters],
    Atom =.. [Name|Arguments],
    foldl(pass, Parameters, Arguments, Body, Goal),
    formula(Rules, Depth, [], Goal, Formula).

pass(Parameter, Argument, Goal, Goal) :- var(Parameter), !, Parameter = Argument.
pass(do(A, S), do(B, T), Goal, Whole) :- !, foldl(pass, [A, S], [B, T], Goal, Whole).
pass(Parameter, Argument, Goal, (Parameter = Argument, Goal)).

equation(A, B, Formula) :-
    is_action(A), is_action(B), !,
    A =.. [Name|Lefts],
    B =.. [Other|Rights],
    ( Name == Other -> maplist(equation, Lefts, Rights, Parts), Formula =.. [and|Parts] ; Formula = false ).
equation(A, B, F = G) :- object(A, F), object(B, G).

is_action(move(_, _)).
is_action(push(_, _)).

object(Cell, Name) :- nth1(N, [loc1-1, loc2-1, loc3-1], Cell), !, atom_concat(c, N, Name).
object(Name, Name) :- atom(Name), Name \== now, !.
object(_, _) :- throw(no_logic).

write_term_as_smt(exists(Names, Body)) :- !,
    write('(exists ('), forall(member(Name, Names), format('(~w T)', [Name])), write(') '),
    write_term_as_smt(Body), write(')').
write_term_as_smt(Term) :- atomic(Term), !, write(Term).
write_term_as_smt(Term) :-
    Term =.. [Name|Arguments],
    format('(~w', [Name]),
    forall(member(Argument, Arguments), ( write(' '), write_term_as_smt(Argument) )),
    write(')').
