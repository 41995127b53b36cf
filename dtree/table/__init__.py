"""From a file to a typed DataFrame to the encoded columns that learners read."""
