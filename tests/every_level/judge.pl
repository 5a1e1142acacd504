% Makes the small edits of the Sokoban axioms on a corridor, and judges each on all small levels:
%
%     swipl judge.pl -- THEORY N
%
% writes every Nth mutant beside THEORY, with its claims for z3 where they can be stated, and prints a line of JSON for each.

:- use_module(library(http/json)).
:- use_module('../../benches/mutants/edits').
:- use_module('../../benches/mutants/files').
:- use_module(levels).
:- use_module(smt).
:- initialization(main, main).

main([File, EveryText]) :-
    atom_number(EveryText, Every),
    read_theory(File, Text, Sources),
    findall(Clause, member(source(Clause, _, _), Sources), Clauses),
    learn_vocabulary(Clauses),
    exclude(is_of_the_level, Clauses, Rules),
    survey_levels(Rules),
    file_directory_name(File, Folder),
    forall(( call_nth(mutant_of_a_rule(Sources, Mutant), Number), Number mod Every =:= 0 ),
           report(Folder, Number, Text, Rules, Mutant)).

is_of_the_level(Fact) :- ground(Fact), Fact \= (:- _).

mutant_of_a_rule(Sources, Mutant) :-
    mutant(Sources, Mutant),
    Mutant = mutant(_, _, Span, _),
    memberchk(source(Clause, _, Span), Sources),
    \+ is_of_the_level(Clause).

report(Folder, Number, Text, Original, Mutant) :-
    write_mutant(Folder, Number, Text, Mutant, Row),
    Mutant = mutant(_, _, _, Clauses),
    exclude(is_of_the_level, Clauses, Rules),
    verdict_on_all_levels(Rules, Verdict),
    format(atom(Claims), '~w/~d.smt2', [Folder, Number]),
    catch(( with_output_to(string(Script), write_difference(Original, Rules)),
            setup_call_cleanup(open(Claims, write, Out), write(Out, Script), close(Out)) ),
          no_logic, true),
    json_write_dict(current_output, Row.put(verdict, Verdict), [width(0)]),
    nl.
