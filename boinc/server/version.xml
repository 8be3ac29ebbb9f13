<version>
  <api_version>7.20.5</api_version>
  <file>
    <physical_name>spinseek_boinc</physical_name>
    <main_program/>
  </file>
</version>
