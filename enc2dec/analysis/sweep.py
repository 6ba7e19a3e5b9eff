from enc2dec.analysis.curve import APPROXIMATE as APPROXIMATE
