meta:
  id: search_step
  title: One step of a search through a table
  license: MIT
  ks-version: '0.11'
doc: |
  Kaitai Struct can neither search nor filter a list. A list of these steps does
  both and reads nothing: each looks at one row and takes over the result of the
  step before, so that the last step holds the answer.

  Steps that run from the last row to the first also filter. The step of a row
  then knows the nearest match at or after it, which chains the matches in table
  order.
-webide-representation: 'row {index:dec}: {is_match}'
params:
  - id: index
    type: s4
    doc: The row that this step looks at.
  - id: is_match
    type: bool
  - id: previous_num_matches
    type: s4
  - id: previous_match_index
    type: s4
instances:
  num_matches:
    value: 'previous_num_matches + (is_match ? 1 : 0)'
  match_index:
    value: 'is_match ? index : previous_match_index'
    doc: The row that matched most recently; 0 while none has.
