// Invented patents: three for the starter model, and one for the tutorial's.
export const EXAMPLES = {
  "MRI coil": {
    title: "Flexible receive coil for magnetic resonance imaging",
    abstract: "A blanket of overlapping coil loops wraps around a patient's knee and receives magnetic resonance " +
      "signals. A processor corrects for the bend of each loop and reconstructs an image of the tissue, which " +
      "shortens the scan.",
    cpc: "A61B 5/055; G01R 33/3415",
    ipc: "A61B 5/055",
  },
  "Heart valve": {
    title: "Catheter for placing a prosthetic heart valve",
    abstract: "A steerable catheter carries a folded valve prosthesis through an artery. The surgeon draws back a " +
      "sheath at the distal end, and a stent frame expands and anchors the implant in the aortic root.",
    cpc: "A61F 2/2436; A61M 25/0147",
    ipc: "A61F 2/24; A61M 25/01",
  },
  "No codes": {
    title: "Monitoring a patient at home",
    abstract: "A wearable sensor sends heart rate and blood pressure data over a wireless network to a remote " +
      "server, which alerts a physician when the patient's health declines.",
  },
  "Wind turbine": {
    title: "Turbine blade with a folding tip",
    abstract: "The tip of a rotor blade folds back in a storm, which lowers the load on the nacelle and the tower " +
      "of an offshore wind turbine.",
    cpc: "F03D 1/0675; F03D 7/0236",
  },
};
