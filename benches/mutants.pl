% Makes the mutants of a correct theory, and has SWI-Prolog judge them:
%
%     swipl mutants.pl -- THEORY N
%
% writes every Nth mutant beside THEORY, and prints a line of JSON for each.

:- use_module(library(http/json)).
:- use_module(mutants/edits).
:- use_module(mutants/files).
:- use_module(mutants/judge).
:- initialization(main, main).

main([File, EveryText]) :-
    atom_number(EveryText, Every),
    read_theory(File, Text, Sources),
    findall(Clause, member(source(Clause, _, _), Sources), Clauses),
    learn_vocabulary(Clauses),
    survey(Clauses),
    file_directory_name(File, Folder),
    forall(( call_nth(mutant(Sources, Mutant), Number), Number mod Every =:= 0 ),
           report(Folder, Number, Text, Mutant)).

report(Folder, Number, Text, Mutant) :-
    write_mutant(Folder, Number, Text, Mutant, Row),
    Mutant = mutant(_, _, _, Clauses),
    verdict(Clauses, Verdict, Evidence),
    format(string(Reason), '~q', [Evidence]),
    json_write_dict(current_output, Row.put(_{verdict:Verdict, reason:Reason}), [width(0)]),
    nl.
