@param String label
@param String value
@if(value != null && !value.isEmpty())
  <dt>${label}</dt><dd>${value}</dd>
@endif
