% The list predicates. Each is loaded only where a theory calls it without defining it.

member(Item, [Item|_]).
member(Item, [_|Rest]) :- member(Item, Rest).

memberchk(Item, List) :- once(member(Item, List)).

append([], Back, Back).
append([Item|Front], Back, [Item|Whole]) :- append(Front, Back, Whole).

select(Item, [Item|Rest], Rest).
select(Item, [Other|List], [Other|Rest]) :- select(Item, List, Rest).

delete([], _, []).
delete([Item|List], Unwanted, Kept) :-
    ( Item \= Unwanted -> Kept = [Item|Rest] ; Kept = Rest ),
    delete(List, Unwanted, Rest).

subtract([], _, []).
subtract([Item|List], Unwanted, Kept) :-
    ( member(Item, Unwanted) -> Kept = Rest ; Kept = [Item|Rest] ),
    subtract(List, Unwanted, Rest).

last([Item], Item).
last([_|Rest], Item) :- last(Rest, Item).

reverse(List, Reversed) :- '$reverse'(List, [], Reversed).

'$reverse'([], Reversed, Reversed).
'$reverse'([Item|Rest], Seen, Reversed) :- '$reverse'(Rest, [Item|Seen], Reversed).

nth0(Index, List, Item) :- '$nth'(List, 0, Index, Item).

nth1(Index, List, Item) :- '$nth'(List, 1, Index, Item).

'$nth'([Item|_], Index, Index, Item).
'$nth'([_|Rest], Here, Index, Item) :-
    Next is Here + 1,
    '$nth'(Rest, Next, Index, Item).

sum_list([], 0).
sum_list([Number|Rest], Sum) :- sum_list(Rest, Others), Sum is Number + Others.

max_list([Number], Number).
max_list([Number|Rest], Max) :- max_list(Rest, Other), Max is max(Number, Other).

min_list([Number], Number).
min_list([Number|Rest], Min) :- min_list(Rest, Other), Min is min(Number, Other).
