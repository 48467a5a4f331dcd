"""Tables as spreadsheets, R, NumPy, jsPsych and JATOS save them."""
