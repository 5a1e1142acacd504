% Judges mutants that were made elsewhere, and translated into Prolog:
%
%     swipl translated.pl -- THEORY MUTANT…
%
% prints a line of JSON for each.

:- use_module(library(http/json)).
:- use_module(judge).
:- initialization(main, main).

main([Theory|Mutants]) :-
    read_file_to_terms(Theory, Clauses, []),
    survey(Clauses),
    findall(Name/Arity, ( member(Clause, Clauses), defines(Clause, Name/Arity) ), Defined),
    maplist(report(Defined), Mutants).

% Naming the predicates of the original clears those that the mutant lacks.
report(Defined, File) :-
    read_file_to_terms(File, Clauses, []),
    verdict([(:- dynamic(Defined))|Clauses], Verdict, Evidence),
    format(string(Reason), '~q', [Evidence]),
    json_write_dict(current_output, [Verdict, Reason], [width(0)]),
    nl.
