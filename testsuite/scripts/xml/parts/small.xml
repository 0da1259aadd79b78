<?xml version="1.0" encoding="UTF-8"?>
<acc2mnclProgram version="1" language="C" source="small.c" stem="small" tag="small" target="cpu">
  <pieces>
    <text lineno="1">int main(void) { int a[2] = {0};
</text>
    <compute lineno="2" function="main">
      <region function="main" directive="serial">
        <body>
          <exprStatement lineno="3">
            <assignExpr type="int">
              <arrayRef type="int"><Var ref="a" type="pair"/><intConstant type="int"/></arrayRef>
              <intConstant value="7" type="int"/>
            </assignExpr>
          </exprStatement>
        </body>
      </region>
    </compute>
    <text lineno="4">return a[0]; }
</text>
  </pieces>
  <directives>
    <directive id="serial" kind="serial" lineno="2" text="serial"/>
  </directives>
  <symbols>
    <id id="a" name="a" type="pair" sclass="host" read_by_host="true"/>
  </symbols>
  <typeTable>
    <arrayType id="pair" element_type="int">
      <arraySize><intConstant value="2" type="long"/></arraySize>
    </arrayType>
  </typeTable>
</acc2mnclProgram>
