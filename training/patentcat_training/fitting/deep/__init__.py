"""All that needs torch or transformers. Import these modules only after `require("deep", ...)`."""
